package releases

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/given"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/written"
)

// A patch is what Kustomize may change in some objects. Which overlays a cluster gets is not known.
type patch struct {
	kind, name *regexp.Regexp
	fields     [][]string // from the top of the object
}

// addPatches reads those that a kustomization, or the spec of a Flux Kustomization, lists.
func (r *repository) addPatches(f *Finder, o object, spec written.Value, boundary checkout.Boundary) {
	for _, entry := range slices.Concat(spec.Get("patches").Items(), spec.Get("patchesStrategicMerge").Items(), spec.Get("patchesJson6902").Items()) {
		text, file := entry.Get("patch").Text(), entry.Get("path").Text()
		if strings.Contains(entry.Text(), "\n") {
			text = entry.Text()
		} else if entry.Text() != "" {
			file = entry.Text()
		}
		if name := f.name(path.Join(path.Dir(o.file), file)); file != "" && boundary.Check(name) == nil {
			data, _ := f.read(name) // Kustomize reports a patch that is missing or broken
			text, r.patchFiles[name] = source.Decode(data), true
		}
		documents, _ := parse(o.file, text)
		for _, document := range documents {
			r.patches = append(r.patches, patchOf(document, entry.Get("target")))
		}
	}
}

func patchOf(document, target written.Value) patch {
	p := patch{kind: whole(target.Get("kind").Text()), name: whole(target.Get("name").Text())}
	if target.Node == nil {
		p.kind, p.name = whole(regexp.QuoteMeta(document.Get("kind").Text())), whole(regexp.QuoteMeta(document.Get("metadata", "name").Text()))
	}
	for _, operation := range document.Items() {
		field := strings.Split(operation.Get("path").Text(), "/")[1:]
		for i, name := range field {
			field[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(name)
		}
		// A list is given whole.
		if i := slices.IndexFunc(field, listIndex.MatchString); i >= 0 {
			field = field[:i]
		}
		p.fields = append(p.fields, field)
	}
	if document.Is(yaml.MappingNode) {
		p.addLeaves(nil, document)
	}
	return p
}

var listIndex = regexp.MustCompile(`^(\d+|-)$`)

// whole compiles a target's pattern. One that is empty, or that Kustomize would refuse, matches all.
func whole(pattern string) *regexp.Regexp {
	if compiled, err := regexp.Compile("^(?:" + pattern + ")$"); err == nil && pattern != "" {
		return compiled
	}
	return regexp.MustCompile("")
}

func (p *patch) addLeaves(field []string, v written.Value) {
	if !v.Is(yaml.MappingNode) {
		p.fields = append(p.fields, field)
	}
	for _, entry := range v.Entries() {
		p.addLeaves(append(slices.Clip(field), entry.Name), entry)
	}
}

// patched returns a layer for the values that patches may change in an object.
// Its values are at inline, and a change to one of the other fields may change any value.
func (r *repository) patched(o object, inline []string, others ...[]string) *given.Layer {
	var paths [][]string
	for _, p := range r.patches {
		if !p.targets(o) {
			continue
		}
		for _, field := range p.fields {
			overlaps := func(other []string) bool {
				n := min(len(field), len(other))
				return slices.Equal(field[:n], other[:n])
			}
			if overlaps(inline) {
				paths = append(paths, field[min(len(field), len(inline)):])
			} else if slices.ContainsFunc(others, overlaps) {
				paths = append(paths, nil)
			}
		}
	}
	return given.Unknowable(paths...)
}

func (p patch) targets(o object) bool {
	return p.kind.MatchString(o.kind) && p.name.MatchString(o.name)
}

// isPatched reports whether a patch may change the data of a ConfigMap.
func (r *repository) isPatched(o object) bool {
	return slices.ContainsFunc(r.patches, func(p patch) bool {
		return p.targets(o) && slices.ContainsFunc(p.fields, func(field []string) bool { return len(field) > 0 && field[0] == "data" })
	})
}
