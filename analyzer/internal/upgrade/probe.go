package upgrade

import (
	"maps"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/chart"
)

// A probe is one input that both versions render.
type probe struct {
	*witness.Witness
	replays map[*side]*run.Replay
}

func (p *probe) holds(g bdd.Guard) bool { return p.Assignment.Meets(g) }

func (c *comparison) other(s *side) *side {
	if s == c.old {
		return c.new
	}
	return c.old
}

// works returns a version's replay of an input, or nil if Helm refuses that.
func (s *side) works(in run.Input) *run.Replay {
	r := s.Finder.Replay(in)
	if r == nil || r.Stop() != nil || s.Finder.ViolationsIn(r) != nil {
		return nil
	}
	return r
}

// beforeUpgrade returns an input without the keys that the new version brings, which no user of the old one has set. It reports whether there were any.
func (c *comparison) beforeUpgrade(in run.Input) (_ run.Input, hadNewKeys bool) {
	in.Skip = nil
	var visit func(path []string, v any)
	visit = func(path []string, v any) {
		_, wasThere := c.old.root.Preset(path)
		if _, isThere := c.new.root.Preset(path); path != nil && isThere && !wasThere {
			without := in
			without.Changes = chart.Without(in.Changes, path)
			// The old version may have read it without declaring it.
			if with := c.old.works(in); with != nil && run.PrintsAlike(with, c.old.Finder.Replay(without)) {
				in, hadNewKeys = without, true
				return
			}
		}
		table, _ := v.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(table)) {
			visit(append(slices.Clip(path), key), table[key])
		}
	}
	visit(nil, in.Changes)
	return in, hadNewKeys
}

// probe returns an input that meets a guard of one version and runs all files that may emit a kind, or nil.
func (c *comparison) probe(s *side, g bdd.Guard, entry *eval.Definition, kind string) *probe {
	emits := map[string]bool{nameOf(entry): true}
	for _, f := range slices.Concat(c.old.index, c.new.index) {
		if slices.ContainsFunc(f.Objects, func(o objects.Object) bool { return o.Kind == kind }) {
			emits[nameOf(f.Entry)] = true
		}
	}
	var files []*eval.Definition
	for _, f := range s.index {
		if emits[nameOf(f.Entry)] {
			files = append(files, f.Entry)
		}
	}
	for _, p := range c.probes {
		if p.holds(g) && !slices.ContainsFunc(files, func(f *eval.Definition) bool { return p.Replay.Skip[f.Name] }) {
			return p
		}
	}
	for range budget.TrialsPerPlace {
		w := s.Finder.Find(witness.Goal{Guard: g, Output: entry, Others: files, Shown: func(*run.Replay) (int, bool) { return 0, true }})
		if w == nil {
			return nil
		}
		in, obstacles := c.other(s).obstaclesTo(w)
		if other := c.other(s).works(in); other != nil {
			c.probes = append(c.probes, &probe{w, map[*side]*run.Replay{s: w.Replay, c.other(s): other}})
			return c.probes[len(c.probes)-1]
		}
		if obstacles == nil {
			return nil
		}
		g = c.And(g, obstacles[0].Not())
	}
	return nil
}

// obstaclesTo takes a witness of the other version, whose replay left out the files that cannot fail there. It returns
// an input that runs those which may fail in this one, and the guards of the failures that the witness meets.
func (s *side) obstaclesTo(w *witness.Witness) (in run.Input, met []bdd.Guard) {
	in = w.Replay.Input
	in.Skip = maps.Clone(in.Skip)
	for _, fault := range s.Facts.Faults {
		holds, known := w.Assignment.Holds(fault.Guard)
		if holds || !known || s.reads[fault.Entry] != nil { // the guard may rest on the other version's default
			delete(in.Skip, fault.Entry.Name)
		}
		if holds && known {
			met = append(met, fault.Guard)
		}
	}
	return in, met
}

// An object is a document of a replay.
type object struct {
	fields map[string]any
	entry  *eval.Definition
}

func at(tree any, path ...string) any {
	v, _ := chart.At(tree, path...)
	return v
}

func (o object) kind() string { return value.Print(o.fields["kind"]) }
func (o object) name() string { return value.Print(at(o.fields, "metadata", "name")) }

func (o object) annotation(key string) any { return at(o.fields, "metadata", "annotations", key) }

// isTwinOf reports whether Helm takes two objects for one.
func (o object) isTwinOf(other object, namespace string) bool {
	namespaceOf := func(o object) any {
		if own := at(o.fields, "metadata", "namespace"); value.IsTrue(own) && !o.isClusterScoped() {
			return value.Print(own)
		}
		return namespace
	}
	return o.kind() == other.kind() && o.name() == other.name() && namespaceOf(o) == namespaceOf(other)
}

func (o object) isClusterScoped() bool {
	namespaced, known := schema.NewCatalog().IsNamespaced(*o.api())
	return known && !namespaced
}

// unknownText stands in a rendering for what chance gives, or what is not modelled.
const unknownText = "UNKNOWN"

type rendering struct {
	replay *run.Replay
	file   string
}

// objectsOf returns those that a file gives in a replay. One that does not parse has no fields.
func (c *comparison) objectsOf(r *run.Replay, entry *eval.Definition) []object {
	all, known := c.parsed[rendering{r, entry.Name}]
	if text := r.Output(entry); !known && text != nil {
		finished := manifest.Finished(text, unknownText)
		for _, document := range manifest.Split(finished) {
			o := object{entry: entry}
			err := yaml.Unmarshal([]byte(document.In(finished)), &o.fields)
			if items, isList := o.fields["items"].([]any); isList && kube.IsList(o.kind()) {
				for _, item := range items {
					o.fields, _ = item.(map[string]any)
					all = append(all, o)
				}
			} else if err != nil || o.fields != nil {
				all = append(all, o)
			}
		}
		c.parsed[rendering{r, entry.Name}] = all
	}
	return all
}

// instances returns the objects that a resource gives in a replay. ok is false if they cannot be told.
func (c *comparison) instances(r *objects.Resource, in *run.Replay) (all []object, ok bool) {
	if r == nil {
		return nil, true
	}
	emitted := c.objectsOf(in, r.Entry)
	if slices.ContainsFunc(emitted, func(o object) bool { return o.fields == nil }) {
		return nil, false
	}
	ofKind := slices.DeleteFunc(slices.Clone(emitted), func(o object) bool { return o.kind() != r.Kind })
	if !slices.ContainsFunc(r.File.Objects, func(o objects.Object) bool { return o.Kind == r.Kind && !r.Is(o) }) {
		return ofKind, true
	}
	for _, i := range r.Places(in.Space, in.Output(r.Entry)) {
		if i >= len(ofKind) {
			return nil, false
		}
		all = append(all, ofKind[i])
	}
	return all, true
}

// twinIn returns the object that a version gives in place of another. ok is false if a broken file may hide it.
func (c *comparison) twinIn(s *side, p *probe, o object) (twin *object, ok bool) {
	ok = true
	for _, f := range s.index {
		if f.Entry.IsCRD || f.Unseen() == bdd.False && !slices.ContainsFunc(f.Objects, func(other objects.Object) bool { return other.Kind == o.kind() }) {
			continue
		}
		for _, other := range c.objectsOf(p.replays[s], f.Entry) {
			if other.isTwinOf(o, s.Finder.Given.Namespace) {
				return &other, true
			}
			ok = ok && other.fields != nil
		}
	}
	return nil, ok
}
