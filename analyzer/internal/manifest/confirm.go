// Package manifest reads concrete output, of one assignment or of a replay, with a real parser.
package manifest

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

// Emits reports whether a real parser finds a document of a type in the output of a run on fixed inputs, or one that is broken.
// skipped says that Helm drops the document, as it is a hook of Helm 2.
func Emits(text *value.Text, wanted kube.Type) (emits, skipped bool) {
	for _, document := range documentsOf(Finished(text, yamltree.Filler)) {
		if !strings.Contains(document, wanted.Kind) {
			continue
		}
		if data, err := yaml.YAMLToJSON([]byte(document)); err != nil || holds(data, wanted) {
			hook := unknownHook(document)
			if hook != "" && hook != obsoleteHook {
				continue
			}
			if emits, skipped = true, hook != ""; !skipped {
				break
			}
		}
	}
	return emits, skipped
}

const obsoleteHook = "crd-install"

var (
	hookAnnotation = regexp.MustCompile(`(?m)(^\s+|[{,]\s*)["']?helm\.sh/hook["']?\s*:`)
	knownHook      = regexp.MustCompile(`^((pre|post)-(install|delete|upgrade|rollback)|test|test-success)$`)
)

// unknownHook returns a hook that makes Helm skip a document, or "".
func unknownHook(document string) string {
	if !strings.Contains(document, "helm.sh/hook") {
		return ""
	}
	var head struct {
		Metadata struct{ Annotations map[string]string }
	}
	_ = yaml.Unmarshal([]byte(document), &head) // Helm refuses what does not parse before it looks for hooks
	hooks, isHook := head.Metadata.Annotations["helm.sh/hook"]
	for hook := range strings.SplitSeq(hooks, ",") {
		if hook = strings.ToLower(strings.TrimSpace(hook)); isHook && !knownHook.MatchString(hook) {
			return cmp.Or(hook, `""`)
		}
	}
	return ""
}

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
	if kube.IsList(head.Kind) && json.Unmarshal(document, &list) == nil && list.Items != nil {
		return slices.ContainsFunc(list.Items, func(item json.RawMessage) bool { return holds(item, wanted) })
	}
	return head == wanted
}

// Finished returns the output of a run on fixed inputs as Helm hands it on, with filler for what is not known.
func Finished(text *value.Text, filler string) string {
	return finish(text, func(value.Value) string { return filler })
}

// Lasting returns the documents of such an output that stay in the cluster, which hooks do not. They are sorted, as their order leaves no trace there.
func Lasting(text *value.Text, filler func(value.Value) string) []string {
	return slices.Sorted(slices.Values(slices.DeleteFunc(documentsOf(finish(text, filler)), hookAnnotation.MatchString)))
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

// IsBroken reports whether Helm refuses a document in the output of a run on fixed inputs.
func IsBroken(text *value.Text) bool {
	return slices.ContainsFunc(documentsOf(Finished(text, yamltree.Filler)), func(document string) bool { return helmReads(document) != nil })
}

// PrintedBy returns what the text or the action around a node of a file prints in the output of a run on fixed inputs, which may be nil. Each time starts a line.
func PrintedBy(text *value.Text, node source.Site) string {
	if text == nil {
		return ""
	}
	own := &value.Text{}
	for _, piece := range text.Pieces {
		if piece.At == node || node.Node.Type() == parse.NodeCommand && piece.At.File == node.File && piece.At.Span() == node.Action() {
			own.Pieces = append(own.Pieces, piece, value.Piece{Guard: bdd.True, Value: "\n"})
		}
	}
	return Finished(own, yamltree.Filler)
}

// Strings returns all that YAML reads as a string in such an output.
func Strings(text *value.Text) (all []string) {
	var collect func(any)
	collect = func(v any) {
		switch v := v.(type) {
		case string:
			all = append(all, v)
		case []any:
			for _, item := range v {
				collect(item)
			}
		case map[string]any:
			collect(slices.Collect(maps.Values(v)))
		}
	}
	for _, document := range documentsOf(Finished(text, yamltree.Filler)) {
		var root any
		_ = yaml.Unmarshal([]byte(document), &root) // what does not parse has none
		collect(root)
	}
	return all
}

// Defects returns those of all the documents of such an output.
func Defects(text *value.Text, cluster Cluster) (all []Defect) {
	for _, document := range documentsOf(Finished(text, yamltree.Filler)) {
		all = append(all, Inspect(document, cluster)...)
	}
	return all
}
