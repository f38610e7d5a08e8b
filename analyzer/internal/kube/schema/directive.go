package schema

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// markerTable has what the source of Kubernetes declares about the fields of each struct, in rows like those of table.
//
//go:embed markers.tsv
var markerTable string

// validationTable names the structs that have been held to a real server, and corrects and completes their markers.
//
//go:embed validation.txt
var validationTable string

const objectMeta = "meta.k8s.io/v1.ObjectMeta"

// A directive is one word of either table, with the path from a struct to the value that it is about.
type directive struct{ path, word string }

// calibrated holds the sections of validationTable by their headings. A section may be empty.
var calibrated = sync.OnceValue(func() map[string][]directive {
	sections := map[string][]directive{}
	var headings []string
	for line := range strings.Lines(validationTable) {
		line, _, _ = strings.Cut(line, "#")
		switch words := strings.Fields(line); {
		case len(words) == 0:
		case line[0] != '\t':
			headings = words
			for _, heading := range headings {
				sections[heading] = append([]directive{}, sections[heading]...)
			}
		default:
			for _, heading := range headings {
				for _, word := range words[1:] {
					sections[heading] = append(sections[heading], directive{words[0], word})
				}
			}
		}
	}
	return sections
})

// applyDirectives gives rules to the fields of a built-in record. A later directive may undo an earlier one.
func (r *record) applyDirectives() {
	var own []directive
	validated := false
	if r.validated {
		general, specific := calibrated()[r.goName()], calibrated()[r.apiVersion+"."+r.goName()]
		own, validated = slices.Concat(general, specific, r.inherited), general != nil || specific != nil
	}
	for _, f := range r.list {
		for t := f.Type; t != nil; t = t.element {
			if t.blankIsNull = true; validated && t.record != nil {
				t.record = sharedRecord(recordName{t.record.apiVersion, t.record.name, true})
			}
		}
	}
	row, _ := findRow(markerTable, r.apiVersion+"."+r.name)
	for cell := range strings.FieldsSeq(row) {
		// Markers often promise more than validation enforces. List keys, defaults and scopes drive the server itself.
		path, word, _ := strings.Cut(cell, ":")
		if validated || word != "required" && !strings.HasPrefix(word, "enum=") {
			r.apply(directive{path, word})
		}
	}
	if metadata := r.byName["metadata"]; r.validated && r.isKind(metadata) {
		metadata.Type = metadataOf(metadata.Type.scope)
	}
	for _, d := range own {
		r.apply(d)
	}
	for _, f := range r.list {
		switch item := f.Type.element; {
		case f.Type.form == listForm && item.refusesZero():
			item.nullRefusal = allRefuseNull
		case f.Type.listKeys != nil:
			item.nullRefusal = applyRefusesNull
		}
	}
}

// isKind tells a whole object from a template, whose name is free.
func (r *record) isKind(metadata *Field) bool {
	return metadata != nil && (metadata.Type.scope != unknownScope || r.partial)
}

// metadataOf returns the type of a whole object's metadata, with the rules that hold in every kind.
func metadataOf(s scope) *Type {
	t := decodeType(objectMeta, "")
	t.record = &record{recordName: recordName{t.record.apiVersion, t.record.name, true}}
	t.record.inherited = []directive{{"name", "path-segment"}}
	if t.scope, t.required = s, s != unknownScope; s == namespaceScope { // the server clears that of any other object
		t.record.inherited = append(t.record.inherited, directive{"namespace", "dns-label"})
	}
	return t
}

// refusesZero reports whether validation refuses what a null item of a built-in list decodes to.
func (t *Type) refusesZero() bool {
	if t.form == structForm {
		return t.record.validated && t.Required() != nil
	}
	return t.form == stringForm && t.checks != nil && t.checks[0](blank) != ""
}

// apply skips a field that the struct lacks, as one section serves all its apiVersions.
func (r *record) apply(d directive) {
	end := strings.IndexAny(d.path+".", ".[{")
	f := r.byName[d.path[:end]]
	if f == nil {
		return
	}
	t, rest := f.Type, d.path[end:]
	for t.element != nil && (strings.HasPrefix(rest, "[]") || strings.HasPrefix(rest, "{}")) {
		t, rest = t.element, rest[2:]
	}
	if rest == "" {
		t.obey(d.word)
	} else if t.record != nil { // the struct is shared, and the rule is not
		t.record = &record{recordName: t.record.recordName, inherited: append(slices.Clip(t.record.inherited), directive{rest[1:], d.word})}
	}
}

// obey carries out one word. docs/kubernetes-releases.md explains them.
func (t *Type) obey(word string) {
	switch name, argument, _ := strings.Cut(word, "="); name {
	case "required", "optional":
		t.required = name == "required"
	case "nonempty":
		t.blankIsNull = false
	case "namespaced":
		t.scope = namespaceScope
	case "cluster":
		t.scope = clusterScope
	case "default":
		t.fallback, t.hasDefault, t.required = argument, true, false
	case "ignored":
		if t.checks, t.keyCheck = nil, nil; t.record != nil {
			t.record = recordOf(t.record.apiVersion, t.record.name)
		}
	case "enum":
		t.checks = []scalarCheck{oneOf(strings.Split(argument, "|")).onStrings}
	case "range":
		least, most, _ := strings.Cut(argument, "..")
		t.checks = append(t.checks, numberWithin(boundOr(least, math.Inf(-1)), boundOr(most, math.Inf(1))))
	case "length":
		t.checks = append(t.checks, lengthWithin(0, int(boundOr(argument, 0))).onStrings)
	case "keys":
		t.listKeys = strings.FieldsFunc(argument, func(r rune) bool { return r == '|' })
	case "distinct":
		t.distinctKeys = true
	case "unique":
		t.uniqueFields = append(t.uniqueFields, argument)
	case "key":
		t.keyCheck = mustSyntax(argument)
	default: // first, as a syntax that is given later is the narrower one
		t.checks = slices.Insert(t.checks, 0, mustSyntax(name).onStrings)
	}
}

func mustSyntax(name string) textCheck {
	check := syntax(name)
	if check == nil {
		panic(fmt.Sprintf("validation.txt has the unknown word %q", name))
	}
	return check
}

func boundOr(text string, absent float64) float64 {
	if bound, err := strconv.ParseFloat(text, 64); err == nil {
		return bound
	}
	return absent
}
