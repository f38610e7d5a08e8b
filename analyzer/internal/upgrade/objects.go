package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

// A Change is what an upgrade does to one object. With none of its later fields set, that is proved to be nothing.
type Change struct {
	Kind, Name string
	At         source.Span

	IsAdded, IsRemoved bool
	Condition          string
	Fields             []FieldChange
	Stamps             bool
	RestartsPods       bool
	Uncompared         []string
}

// A FieldChange is a difference, with when it shows in words.
type FieldChange struct {
	Difference
	Condition string

	cause   bdd.Guard
	shownBy []*probe
}

func (ch *Change) giveUp(what string) {
	if !slices.Contains(ch.Uncompared, what) {
		ch.Uncompared = append(ch.Uncompared, what)
	}
}

func (c *comparison) try(work func()) bool { return c.Try(budget.Comparing, budget.Comparison, work) }

// sketch returns a small assignment that meets a guard, or else the defaults.
func (c *comparison) sketch(g bdd.Guard) *value.Assignment {
	if holds, _ := c.Defaults.Holds(g); holds {
		return c.Defaults
	}
	if c.sketcher == nil {
		c.sketcher = c.new.Finder.NewSketcher()
	}
	return cmp.Or(c.sketcher.Sketch(g), c.Defaults)
}

func (c *comparison) compareObjects() {
	for _, p := range c.pairs() {
		changes := []Change{c.describe(p.either())}
		if !c.try(func() { changes = c.comparePair(p) }) {
			changes[0].giveUp("it is too large to compare")
		}
		c.Changes = append(c.Changes, changes...)
	}
	c.compareRest()
}

func (c *comparison) describe(r *objects.Resource) Change {
	change := Change{Kind: r.Kind, At: r.At()}
	if names := c.namesOf(r); names != nil {
		change.Name = yamltree.Supplying(names[0], "…")
	}
	return change
}

func (c *comparison) comparePair(p pair) []Change {
	if p.old != nil && p.new != nil && !p.isRenamed {
		change := c.describe(p.new)
		c.resolve(p, &change, c.suspicions(p, &change))
		if !c.code.isUnchanged(p.new.Entry) {
			c.findUnserved(p)
		}
		return []Change{change}
	}
	if change, isDoubtful := c.compareUnseen(p); isDoubtful {
		return []Change{change}
	}
	var changes []Change
	for _, r := range []*objects.Resource{p.old, p.new} {
		if r == nil {
			continue
		}
		change := c.describe(r)
		change.IsRemoved, change.IsAdded, change.Condition = r == p.old, r == p.new, c.inWords(r.Guard, c.sketch(r.Guard))
		changes = append(changes, change)
	}
	if p.old != nil {
		c.resolve(p, &Change{}, []suspicion{{side: c.old, guard: p.old.Guard}})
	}
	return changes
}

// compareUnseen takes a resource that seems to be added or removed, while the other version may just hide it in a document that is not known.
func (c *comparison) compareUnseen(p pair) (change Change, isDoubtful bool) {
	r, s := p.either(), c.new
	if p.new == nil {
		s = c.old
	}
	other := c.other(s)
	if p.isRenamed || !slices.ContainsFunc(other.index, func(f *objects.File) bool {
		return nameOf(f.Entry) == nameOf(r.Entry) && (c.Overlap(f.Unseen(), r.Guard) || slices.Contains(other.Facts.Degraded, f.Entry))
	}) {
		return change, false
	}
	if change = c.describe(r); c.code.isUnchanged(r.Entry) && c.defaults.areSame() {
		return change, true
	}
	c.resolve(p, &change, []suspicion{{side: s, guard: r.Guard}})
	if slices.ContainsFunc(change.Fields, func(f FieldChange) bool { return f.Path == nil }) {
		return change, false
	}
	change.Uncompared = []string{"its kind is known in only one version"}
	return change, true
}

func (c *comparison) suspicions(p pair, change *Change) (all []suspicion) {
	isUnchanged := c.code.isUnchanged(p.new.Entry) && nameOf(p.old.Entry) == nameOf(p.new.Entry)
	sameInputs := c.defaults.areSame()
	if isUnchanged && sameInputs {
		return nil
	}
	if slices.Contains(c.old.Facts.Degraded, p.old.Entry) || slices.Contains(c.new.Facts.Degraded, p.new.Entry) {
		change.giveUp("its file was run with the defaults only")
	}
	if slices.ContainsFunc(p.new.File.Faults, func(f *eval.Fault) bool { return f.FromDependency && f.Class == funcs.UndefinedTemplate }) {
		change.giveUp("what a missing dependency gives")
	}
	before, after := c.linesOf(p.old), c.linesOf(p.new)
	if !isUnchanged {
		all = c.unmatched(before, after)
	}
	if c.isApart {
		markStamps(all, before, after)
	}
	all = slices.Concat(all, c.touched(c.old, p.old.File, p.old.Guard, before), c.touched(c.new, p.new.File, p.new.Guard, after))
	return slices.DeleteFunc(all, func(s suspicion) bool { return !c.Overlap(s.guard, c.new.Finder.Searched) })
}

// resolve renders both versions until each suspicion has had an input that leads to it.
func (c *comparison) resolve(p pair, change *Change, suspicions []suspicion) {
	type outcome struct{ isKnown, differs bool }
	outcomes, searches := map[*probe]outcome{}, 0
	var tried []*probe
	for _, s := range suspicions {
		r := map[*side]*objects.Resource{c.old: p.old, c.new: p.new}[s.side]
		i := slices.IndexFunc(tried, func(pr *probe) bool { return pr.holds(s.guard) })
		if i < 0 && searches < budget.Probes {
			searches++
			if pr := c.probe(s.side, s.guard, r.Entry, r.Kind); pr != nil {
				i, tried = len(tried), append(tried, pr)
				differs, known := c.compareIn(pr, p, change, suspicions)
				outcomes[pr] = outcome{known, differs}
			}
		}
		// A version reaches a text through a test, which decisiveIn has judged, or through a line that prints it.
		isHarmless := s.input != nil && s.input.Role == value.Metadata && (s.isRead || s.isLabel && change.Stamps)
		isOnlyInput := s.input != nil && c.new.Finder.Given.Exact && !slices.Contains(c.decisive, s.input)
		switch {
		case i >= 0 && outcomes[tried[i]].isKnown && (outcomes[tried[i]].differs || isHarmless || isOnlyInput):
		case i >= 0 && outcomes[tried[i]].isKnown && s.input == nil && c.new.Finder.Given.Exact && c.TraitsOf(value.Cond(s.guard))&value.Free == 0 && !c.holdsUnknown(tried[i], p):
		case (s.isChecksum || s.isStamp) && change.Stamps:
		case s.input != nil:
			change.giveUp("what the default of " + s.input.String() + " does to it")
		case s.at.File != nil && len(change.Uncompared) < budget.Probes:
			change.giveUp(fmt.Sprintf("%s:%d", s.at.File.Path, s.at.Line()))
		case change.Uncompared == nil:
			change.giveUp("some of its lines")
		}
	}
	for i := range change.Fields {
		f := &change.Fields[i]
		// The lines only suggest a condition. It is wrong if an input meets it and shows no such difference.
		if slices.ContainsFunc(tried, func(pr *probe) bool {
			return outcomes[pr].isKnown && pr.holds(f.cause) && !slices.Contains(f.shownBy, pr)
		}) {
			f.cause = bdd.False
		}
		f.Condition = c.conditionOf(f.cause, f.shownBy[0], p)
	}
}

// holdsUnknown reports whether a rendering of a pair has parts that are not known.
func (c *comparison) holdsUnknown(pr *probe, p pair) bool {
	isKnown := func(s *side, r *objects.Resource) bool {
		if r == nil || pr.replays[s].Output(r.Entry) == nil {
			return true
		}
		_, flat := pr.replays[s].Output(r.Entry).Flat()
		return flat
	}
	return !isKnown(c.old, p.old) || !isKnown(c.new, p.new)
}

// compareIn notes what one input shows. It reports whether that is more than stamps, and whether the objects could be read.
func (c *comparison) compareIn(pr *probe, p pair, change *Change, suspicions []suspicion) (differs, known bool) {
	note := func(d Difference, g bdd.Guard) {
		i := slices.IndexFunc(change.Fields, func(f FieldChange) bool {
			return f.Name() == d.Name() && (d.Path != nil || (f.Old == nil) == (d.Old == nil))
		})
		if i < 0 {
			i, change.Fields = len(change.Fields), append(change.Fields, FieldChange{Difference: d, cause: g})
		}
		differs, change.Fields[i].shownBy = true, append(change.Fields[i].shownBy, pr)
	}
	before, oldIsKnown := c.instances(p.old, pr.replays[c.old])
	after, newIsKnown := c.instances(p.new, pr.replays[c.new])
	known = oldIsKnown && newIsKnown
	var arrivals []object
	for _, o := range after {
		if twin, ok := c.twinIn(c.old, pr, o); twin == nil && ok {
			arrivals = append(arrivals, o)
			note(Difference{New: o.name()}, bdd.False)
		}
	}
	for _, o := range before {
		twin, ok := c.twinIn(c.new, pr, o)
		if known = known && ok; twin == nil {
			if ok {
				note(Difference{Old: o.name()}, bdd.False)
				c.reportRemoved(pr, p, o, arrivals)
			}
			continue
		}
		for _, d := range differences(nil, o.fields, twin.fields, true) {
			change.RestartsPods = change.RestartsPods || slices.Contains(restarting, o.kind()) && strings.HasPrefix(d.Name(), "spec.template")
			if d.isStamp() {
				change.Stamps = true
			} else {
				note(d, c.causeOf(d, pr, p, suspicions))
			}
		}
		if twin.annotation("helm.sh/hook") != nil && o.holdsData() {
			c.reportRemoved(pr, p, o, []object{*twin})
		}
		c.reportRefused(pr, p, o, *twin)
	}
	return differs, known
}

var restarting = []string{"Deployment", "StatefulSet", "DaemonSet"}

// fieldOf returns the field of a resource at a path, or its nearest holder, as an input gives it.
func fieldOf(r *objects.Resource, path []string, pr *probe) *objects.Field {
	documents := r.Documents()
	f := documents[max(0, slices.IndexFunc(documents, func(d *objects.Document) bool { return pr.holds(d.Guard) }))].Field
	for _, key := range path {
		index := 0
		if _, err := fmt.Sscanf(key, "[%d]", &index); err != nil {
			f = f.Get(key)
			continue
		}
		items := slices.DeleteFunc(f.Items(), func(item *objects.Field) bool { return !pr.holds(item.Within) })
		if index >= len(items) {
			break
		}
		f = items[index]
	}
	return f
}

// causeOf returns where the lines of a field that differs have no counterpart. It is False if they all have one.
func (c *comparison) causeOf(d Difference, pr *probe, p pair, suspicions []suspicion) (g bdd.Guard) {
	s, r := c.new, p.new
	if d.New == nil || r == nil {
		s, r = c.old, p.old
	}
	at := spanOf(fieldOf(r, d.Path, pr).At(pr.Assignment))
	for _, suspicion := range suspicions {
		if suspicion.side == s && at.File != nil && suspicion.at.File == at.File && suspicion.at.Line() == at.Line() {
			g = c.Or(g, suspicion.guard)
		}
	}
	return g
}

// conditionOf words a guard under which something differs. If the input at hand does not meet it, that input is all that is known.
func (c *comparison) conditionOf(g bdd.Guard, pr *probe, p pair) string {
	switch {
	case pr.holds(g) && c.Implies(c.And(p.either().Guard, c.new.Finder.Searched), g):
		return ""
	case pr.holds(g):
		return c.inWords(g, pr.Assignment)
	}
	var settings []string
	for _, flag := range witness.Flags(pr.Replay.Changes) {
		settings = append(settings, flag.String())
	}
	return cmp.Or(strings.Join(settings, " and "), "no value is changed") + ", at least"
}

// compareRest accounts for the output that belongs to no known object.
func (c *comparison) compareRest() {
	files := map[string]*[2]*objects.File{}
	var names []string
	for i, s := range []*side{c.old, c.new} {
		for _, f := range s.index {
			if name := nameOf(f.Entry); files[name] == nil {
				files[name], names = new([2]*objects.File), append(names, name)
			}
			files[nameOf(f.Entry)][i] = f
		}
	}
	for _, name := range names {
		before, after := files[name][0], files[name][1]
		f := cmp.Or(after, before)
		change := Change{At: f.Entry.File.Line(1)}
		switch isUnchanged := c.code.isUnchanged(f.Entry); {
		case f.Entry.IsCRD && c.code.edited[name]:
			change.giveUp("it is edited, but Helm leaves crds/ alone in an upgrade")
		case f.Entry.IsCRD, isUnchanged && c.defaults.areSame():
		case f.IsUnread() || before != nil && before.IsUnread():
			change.giveUp("it is too large to compare")
		case !c.try(func() { c.compareOtherLines(before, after, isUnchanged, &change) }):
			change.giveUp("it is too large to compare")
		}
		if change.Uncompared != nil {
			c.Changes = append(c.Changes, change)
		}
	}
}

func (c *comparison) compareOtherLines(before, after *objects.File, isUnchanged bool, change *Change) {
	var all []suspicion
	lines := map[*side][]yamltree.Line{c.old: c.otherLinesOf(before), c.new: c.otherLinesOf(after)}
	if !isUnchanged {
		all = c.unmatched(lines[c.old], lines[c.new])
	}
	for s, f := range map[*side]*objects.File{c.old: before, c.new: after} {
		if f != nil && (lines[s] != nil || f.Objects == nil) {
			all = append(all, c.touched(s, f, bdd.True, lines[s])...)
		}
	}
	if slices.ContainsFunc(all, func(s suspicion) bool { return c.Overlap(s.guard, c.new.Finder.Searched) }) {
		change.giveUp("documents whose kind is not known")
	}
}
