package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

// An objectQuery is a rule about objects. Its question is put to what the chart emits for all inputs, and then to the replay of a witness.
type objectQuery[F interface{ Base() *objects.Fault }] struct {
	find func(*objects.Release) []F
	// suspect, if set, takes the place of find for all inputs.
	suspect func(*objects.Release) []F
	// narrow, if set, cuts the guard of a suspicion down to where the chart is at fault, by what only the view of all inputs tells.
	narrow func(F)
	// isExcused, if set, may find in the witness that it is no fault, or that of another rule.
	isExcused func(suspicion, shown F, w *witness.Witness) bool
	severity  Severity
}

func (p *Pass) readRelease() *objects.Release {
	return p.Objects().Release(p.Space, p.catalog(), p.Finder.Given.Namespace)
}

// releaseIn returns the objects of some files of a replay.
func (p *Pass) releaseIn(r *run.Replay, entries []*eval.Definition) *objects.Release {
	if p.replayed[r] == nil {
		p.replayed[r] = map[string]objects.Index{}
	}
	var index objects.Index
	for _, output := range r.Facts.Outputs {
		name := output.Entry.Name
		if !slices.ContainsFunc(entries, func(entry *eval.Definition) bool { return entry.Name == name }) {
			continue
		}
		if _, known := p.replayed[r][name]; !known {
			p.replayed[r][name] = objects.Read(r.Space, output)
		}
		index = append(index, p.replayed[r][name]...)
	}
	return index.Release(r.Space, p.catalog(), p.Finder.Given.Namespace)
}

// findings returns one for each cause that a witness shows.
func (q objectQuery[F]) findings(p *Pass) (findings []Finding) {
	if p.Program.TakesData() || p.Survey.Unparsable() != nil {
		return nil
	}
	reported, tried, sketcher := map[any]int{}, map[source.Span]int{}, p.sketcher()
	if q.suspect == nil {
		q.suspect = q.find
	}
	suspicions, start := q.suspect(p.release()), p.Spent()
	file, fileStart, abandoned := (*objects.File)(nil), start, (*objects.File)(nil)
	for _, suspicion := range suspicions {
		if p.Spent()-start > budget.Suspicions {
			p.GiveUp(budget.Checking)
			break
		}
		if next := suspicion.Base().Field.Doc.File; next != file {
			file, fileStart = next, p.Spent()
		}
		if p.Spent()-fileStart > budget.FileSuspicions {
			if abandoned != file {
				p.GiveUp(budget.Checking)
			}
			abandoned = file
			continue
		}
		fault, sketch := suspicion.Base(), (*value.Assignment)(nil)
		if _, known := reported[p.editablePlace(fault.Field.At(nil))]; known && fault.Field.HasOnePlace() {
			continue
		}
		p.Try(budget.Search, budget.Goal, func() {
			if fault.Guard = p.And(fault.Guard, fault.Field.Doc.Served); q.narrow != nil {
				q.narrow(suspicion)
			}
			sketch = p.blameChart(fault, sketcher)
		})
		if sketch == nil {
			continue
		}
		at := p.editablePlace(fault.Field.At(sketch))
		cause := any(at)
		if fault.Cause != "" {
			cause = fault.Cause
		}
		if _, known := reported[at]; known || at.File == nil || tried[at] >= budget.TrialsPerPlace {
			continue
		}
		if i, known := reported[cause]; known {
			if i != excused {
				findings[i].Relate(at, "the same happens here")
			}
			continue
		}
		tried[at]++
		switch w, shown := q.confirm(p, suspicion); {
		case w == nil:

		case q.isExcused != nil && q.isExcused(suspicion, shown, w):
			reported[cause] = excused
		default:
			reported[at], reported[cause], findings = len(findings), len(findings), append(findings, p.describeFault(fault, shown.Base(), w, q.severity))
		}
	}
	return findings
}

// excused stands for the index of a finding, where a cause has turned out to be no fault.
const excused = -1

// confirm returns a witness, or nil, and the fault as its replay shows it.
func (q objectQuery[F]) confirm(p *Pass, suspicion F) (w *witness.Witness, shown F) {
	fault := suspicion.Base()
	doc, entries := fault.Field.Doc, p.filesWithSay(fault)
	shownIn := func(r *run.Replay) (shown F, ok bool) {
		release := p.releaseIn(r, entries)
		if slices.ContainsFunc(release.Index, (*objects.File).MayBeBroken) {
			return shown, false
		}
		release.Focus = fault.Field
		all := q.find(release)
		if i := slices.IndexFunc(all, func(f F) bool { return f.Base().Shows(fault) }); i >= 0 {
			if all[i].Base().Field.Doc.Hook().There() == bdd.False {
				return all[i], true
			}
			_, isSkipped := manifest.Emits(r.Output(doc.File.Entry), doc.Type)
			return all[i], !isSkipped
		}
		return shown, false
	}
	w = p.findDespiteFailures(witness.Goal{Guard: fault.Guard, Output: doc.File.Entry, Others: entries, Unfit: func(a *value.Assignment) bool { return p.emptiedIn(a, fault) != nil }, Shown: func(r *run.Replay) (int, bool) {
		_, ok := shownIn(r)
		return 0, ok
	}})
	if w != nil {
		shown, _ = shownIn(w.Replay)
	}
	return w, shown
}

func (p *Pass) describeFault(fault, shown *objects.Fault, w *witness.Witness, severity Severity) Finding {
	doc := fault.Field.Doc
	f := Finding{
		Severity: severity, At: p.editablePlace(fault.Field.At(w.Assignment)), API: &doc.Type, Witness: w, Emitter: doc.File.Entry,
		Message: shown.Message + cmp.Or(fault.Remark, p.partingSettings(fault, w.Assignment)), Help: fault.Help, Versions: p.versionsOf(fault.Guard),
	}
	if fault.IsLenient {
		f.Severity = map[Severity]Severity{Error: Warning, Warning: Note}[severity]
	}
	if call := fault.Field.At(w.Assignment).Outermost(); call.File != f.At.File {
		f.Relate(call.Action(), viaCall)
	}
	if from := fault.Field.Source(w.Assignment); from.File != nil && from.File != f.At.File && p.isEditable(from.File) {
		f.Relate(from.Span().Trimmed(), "its value comes from here")
	}
	if fault.Other != nil {
		f.Relate(p.PlaceOf(fault.Other, w.Assignment), fault.OtherIs)
	}
	f.At = cmp.Or(f.At, fault.Field.At(w.Assignment).Outermost().Action())
	return f
}

// filesWithSay returns the files that a replay must run to show a fault.
func (p *Pass) filesWithSay(fault *objects.Fault) []*eval.Definition {
	entries := []*eval.Definition{fault.Field.Doc.File.Entry}
	for _, f := range p.Objects() {
		if fault.NeedsAll || fault.Among != nil && (f.Unseen() != bdd.False || slices.ContainsFunc(f.Objects, func(o objects.Object) bool { return slices.Contains(fault.Among, o.Kind) })) {
			entries = append(entries, f.Entry)
		}
	}
	return append(entries, p.Facts.Degraded...)
}

// editablePlace returns the innermost place on the way to an origin that the maintainer can edit, or nowhere.
func (p *Pass) editablePlace(origin yamltree.Origin) source.Span {
	for at := &origin; at != nil; at = at.Outer {
		if p.isEditable(at.Site.File) {
			return at.Span()
		}
	}
	return source.Span{}
}

// PlaceOf returns where a field is printed in an assignment, or else where it would be.
func (p *Pass) PlaceOf(f *objects.Field, a *value.Assignment) source.Span {
	origin := f.At(nil)
	if a != nil && a.Meets(f.There()) {
		origin = f.At(a)
	}
	return cmp.Or(p.editablePlace(origin), origin.Outermost().Action())
}

// partingSettings names the settings without which the object would be there and sound.
func (p *Pass) partingSettings(fault *objects.Fault, a *value.Assignment) string {
	var words []string
	for _, setting := range a.Settings {
		without := a.Without(setting.Slot)
		if faulty, _ := without.Holds(fault.Guard); faulty || setting.Slot.Role != value.ValuesKey {
			continue
		}
		if emitted, _ := without.Holds(fault.Field.Doc.Guard); !emitted {
			continue
		}
		slot, state := setting.Slot.Collection(), "set"
		if slot == setting.Slot && (slot.Kinds == value.Bool || slices.Contains(slot.Literals, setting.Value)) {
			state = value.Print(setting.Value)
		}
		words = append(words, fmt.Sprintf("%s is %s", slot, state))
	}
	if words == nil {
		return ""
	}
	return ", when " + strings.Join(slices.Compact(words), " and ")
}
