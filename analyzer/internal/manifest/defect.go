package manifest

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
	helmyaml "sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer/internal/cluster"
	"github.com/chartvet/chartvet/analyzer/internal/fields"
)

// A Class is one way in which a document can be wrong.
type Class uint8

// The classes.
const (
	Unparsable Class = iota
	DuplicateKey
	BadField
)

// A Defect is something wrong with one document. Its offsets count from the start of that.
type Defect struct {
	Class Class
	// Name is the parser's complaint, the repeated key or the field's path.
	Name string
	// Key is where the key starts, and Other where its twin or its value does. Neither is set for Unparsable: see FirstBadLine.
	Key, Other int
	// The rest is set for BadField.
	Type  Type
	Field fields.Problem
}

// Same reports whether two defects, of different outputs of one file, look like one.
func (d Defect) Same(other Defect) bool {
	return d.Class == other.Class && (d.Class == Unparsable || d.Name == other.Name && d.Type == other.Type && d.Field.Fault == other.Field.Fault)
}

// Minors are those of Kubernetes that a document is judged for: it goes to Current, and is promised to work from Oldest on.
type Minors struct{ Oldest, Current int }

// Inspect returns the defects of a document. If it does not parse, that is the only one.
func Inspect(document string, minors Minors) []Defect {
	var root yaml.Node
	err := yaml.Unmarshal([]byte(document), &root)
	if err == nil && len(root.Content) == 0 {
		return nil
	}
	in := inspector{text: document, minors: minors}
	if err == nil {
		in.findDuplicates(root.Content[0])
	}
	// Helm's parser has the last word, but it is slower and knows no positions.
	if err != nil || in.oddKey || !hasUsualHead(root.Content[0]) {
		if complaint := complaintAbout(document); complaint != "" {
			return []Defect{{Class: Unparsable, Name: complaint}}
		}
	}
	if err == nil {
		in.checkFields(root.Content[0])
	}
	return in.defects
}

// head is what Helm decodes each document into.
type head struct {
	APIVersion, Kind string
	Metadata         *struct {
		Name        string
		Annotations map[string]string
	}
}

var (
	complaintPrefix = regexp.MustCompile(`^(error [^:]*: |while decoding JSON: |yaml: |json: |line \d+: )*`)
	wrongShape      = regexp.MustCompile(`^cannot unmarshal (\w+) into Go (?:value|struct field \w*\.(\S+)) of type .*`)
)

// complaintAbout returns why Helm cannot read a document, without the line number, or "" if it can.
func complaintAbout(document string) string {
	err := helmyaml.Unmarshal([]byte(document), new(head))
	if err == nil {
		return ""
	}
	complaint := complaintPrefix.ReplaceAllString(err.Error(), "")
	if m := wrongShape.FindStringSubmatch(complaint); m != nil {
		shape := map[string]string{"array": "a list", "object": "a map"}[m[1]]
		if shape == "" {
			shape = "a " + m[1]
		}
		if m[2] == "" {
			return "the document is " + shape + ", not a map"
		}
		return "Helm cannot read " + shape + " in " + strings.ToLower(m[2])
	}
	if strings.HasPrefix(complaint, "invalid map key") {
		return "a map or a list stands as a key"
	}
	return complaint
}

// FirstBadLine returns the line with which a document that does not parse gets its complaint.
func FirstBadLine(document, complaint string) Range {
	lines := slices.DeleteFunc(slices.Collect(Range{0, len(document)}.Lines(document)), func(r Range) bool { return !r.HasContent(document) })
	if len(lines) == 0 {
		return LineAt(document, 0)
	}
	return lines[sort.Search(len(lines)-1, func(i int) bool { return complaintAbout(document[:lines[i].End]+"\n") == complaint })]
}

func hasUsualHead(root *yaml.Node) bool {
	is := func(n *yaml.Node, kind yaml.Kind) bool { return n == nil || n.Kind == kind || n.Tag == "!!null" }
	metadata := valueOf(root, "metadata")
	annotations := valueOf(metadata, "annotations")
	return is(root, yaml.MappingNode) && is(metadata, yaml.MappingNode) && is(annotations, yaml.MappingNode) &&
		is(valueOf(root, "apiVersion"), yaml.ScalarNode) && is(valueOf(root, "kind"), yaml.ScalarNode) && is(valueOf(metadata, "name"), yaml.ScalarNode) &&
		(annotations == nil || !slices.ContainsFunc(annotations.Content, func(n *yaml.Node) bool { return n.Kind != yaml.ScalarNode }))
}

// valueOf returns what a mapping holds under a key: the last, if there are several.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	if mapping != nil && mapping.Kind == yaml.MappingNode {
		for i := len(mapping.Content) - 2; i >= 0; i -= 2 {
			if mapping.Content[i].Value == key {
				return mapping.Content[i+1]
			}
		}
	}
	return nil
}

type inspector struct {
	text       string
	minors     Minors
	lineStarts []int
	defects    []Defect
	oddKey     bool // one is null or no scalar, so the document has no JSON form
}

func (in *inspector) offsetOf(n *yaml.Node) int {
	if in.lineStarts == nil {
		for line := range (Range{0, len(in.text)}).Lines(in.text) {
			in.lineStarts = append(in.lineStarts, line.Start)
		}
	}
	start, column := in.lineStarts[min(n.Line, len(in.lineStarts))-1], 0
	for i := range in.text[start:] {
		if column++; column == n.Column {
			return start + i
		}
	}
	return len(in.text) - 1
}

func (in *inspector) findDuplicates(n *yaml.Node) {
	if n.Kind == yaml.MappingNode {
		seen := map[string]*yaml.Node{}
		for i := 0; i < len(n.Content); i += 2 {
			key := n.Content[i]
			if key.Kind != yaml.ScalarNode || key.Tag == "!!null" {
				in.oddKey = true
			} else if first := seen[key.Value]; first != nil && key.Tag == first.Tag && key.Tag != "!!merge" {
				in.defects = append(in.defects, Defect{Class: DuplicateKey, Name: key.Value, Key: in.offsetOf(key), Other: in.offsetOf(first)})
			}
			seen[key.Value] = key
		}
	}
	for _, child := range n.Content {
		in.findDuplicates(child)
	}
}

func (in *inspector) checkFields(object *yaml.Node) {
	version, kind := valueOf(object, "apiVersion"), valueOf(object, "kind")
	if version == nil || kind == nil {
		return
	}
	if items := valueOf(object, "items"); items != nil && isList(kind.Value) {
		for _, item := range items.Content {
			in.checkFields(item)
		}
		return
	}
	// An API that is not served is another rule's finding.
	api, builtIn := cluster.Lookup(version.Value, kind.Value)
	if !builtIn || !api.Served(in.minors.Current) {
		return
	}
	for _, problem := range fields.Check(object, version.Value, kind.Value, max(in.minors.Oldest, api.First), in.minors.Current) {
		d := Defect{Class: BadField, Name: problem.Path, Type: Type{version.Value, kind.Value}, Field: problem, Other: in.offsetOf(problem.Value)}
		if d.Key = d.Other; problem.Key != nil {
			d.Key = in.offsetOf(problem.Key)
		}
		in.defects = append(in.defects, d)
	}
}
