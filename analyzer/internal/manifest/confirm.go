// Package manifest reads concrete output, of one assignment or of a replay, with a real parser.
package manifest

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

// Emits reports whether a real parser finds a document of a type in the output of a run on fixed inputs, or one that is broken.
// skipped says that Helm drops the document, as it is a hook of Helm 2.
func Emits(text *value.Text, wanted kube.Type) (emits, skipped bool) {
	for _, document := range documentsOf(Finished(text, yamltree.Filler)) {
		if !strings.Contains(document, wanted.Kind) {
			continue
		}
		if data, err := yaml.YAMLToJSON([]byte(document)); err != nil || holds(data, wanted) {
			if emits, skipped = true, obsoleteHook.MatchString(document); !skipped {
				break
			}
		}
	}
	return emits, skipped
}

var obsoleteHook = regexp.MustCompile(`(?m)^\s+["']?helm\.sh/hook["']?\s*:.*crd-install`)

// Names returns the names of the objects of a kind in the output of a run on fixed inputs, in order.
func Names(text *value.Text, kind string) (names []string) {
	for _, document := range documentsOf(Finished(text, yamltree.Filler)) {
		type object struct {
			Kind     string
			Metadata struct{ Name string }
		}
		var head struct {
			object
			Items []object
		}
		_ = yaml.Unmarshal([]byte(document), &head) // what does not parse has no name
		for _, o := range append(head.Items, head.object) {
			if o.Kind == kind {
				names = append(names, o.Metadata.Name)
			}
		}
	}
	return names
}

func holds(document json.RawMessage, wanted kube.Type) bool {
	var head kube.Type
	var list struct{ Items []json.RawMessage }
	if json.Unmarshal(document, &head) != nil {
		return false
	}
	if kube.IsList(head.Kind) && json.Unmarshal(document, &list) == nil {
		return slices.ContainsFunc(list.Items, func(item json.RawMessage) bool { return holds(item, wanted) })
	}
	return head == wanted
}

// Finished returns the output of a run on fixed inputs as Helm hands it on, with filler for what is not known.
func Finished(text *value.Text, filler string) string {
	return finish(text, func(value.Value) string { return filler })
}

var hookAnnotation = regexp.MustCompile(`(?m)^\s+["']?helm\.sh/hook["']?\s*:`)

// Lasting returns the documents of such an output that stay in the cluster, which hooks do not.
func Lasting(text *value.Text, filler func(value.Value) string) []string {
	return slices.DeleteFunc(documentsOf(finish(text, filler)), hookAnnotation.MatchString)
}

func documentsOf(output string) (documents []string) {
	for _, r := range Split(output) {
		documents = append(documents, r.In(output))
	}
	return documents
}

func finish(text *value.Text, filler func(value.Value) string) string {
	var b strings.Builder
	var write func(*value.Text)
	pieces := 0 // a text may share its parts so much that it has billions
	write = func(text *value.Text) {
		for _, piece := range text.Pieces {
			pieces++
			switch inner, isText := piece.Value.(*value.Text); {
			case b.Len()+pieces > budget.Text:
				return
			case isText && piece.Guard == bdd.True:
				write(inner)
			case value.IsPlain(piece.Value) && piece.Guard == bdd.True:
				b.WriteString(value.Print(piece.Value))
			default:
				b.WriteString(filler(piece.Value))
			}
		}
	}
	write(text)
	return strings.ReplaceAll(b.String(), value.NoValue, "")
}

// Holders returns the key above each occurrence of a key in such an output. It is "" at the top of a document.
func Holders(text *value.Text, key string) (holders []string) {
	var search func(v any, holder string)
	search = func(v any, holder string) {
		list, _ := v.([]any)
		for _, item := range list {
			search(item, holder)
		}
		table, _ := v.(map[string]any)
		for name, field := range table {
			if search(field, name); name == key {
				holders = append(holders, holder)
			}
		}
	}
	for _, document := range documentsOf(Finished(text, yamltree.Filler)) {
		var root any
		if strings.Contains(document, key) && yaml.Unmarshal([]byte(document), &root) == nil {
			search(root, "")
		}
	}
	return holders
}
