package trial

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

// A Flaw is a defect that is the chart's fault, traced to its source.
type Flaw struct {
	manifest.Defect
	Entry *eval.Definition
	// At is where the fix goes. Twin is where the first of two equal keys comes from.
	At, Twin source.Span
	// Via lists the actions that print At, innermost first.
	Via []source.Span
	// Prints lists the values whose defaults give the key or the value at fault.
	Prints []*value.Slot
	// InDefault is the path, below the first of them, of the key at fault, if that is printed with all around it.
	InDefault []string
	// Beside is a key that the block at fault follows without being deeper, and Short by how many columns. It is "" if there is none.
	Beside string
	Short  int
	// Unset is an empty key that the defect goes away with, or nil.
	Unset *value.Slot
	// Example is the input that shows the defect when it has one of the chart's examples, or nil.
	Example *value.Slot
	// WrongDefault is an empty map that may be meant for a list, or nil.
	WrongDefault *value.Slot
	// Trimmed is the white space that a trim marker has taken before the piece at fault: a line break, a space or none.
	Trimmed string
	// Tried is the output in the assignment that the flaw was found in.
	Tried Excerpt

	// Guard holds where the lines at fault are there.
	Guard      bdd.Guard
	assignment *value.Assignment
	cluster    manifest.Cluster
	excerpts   map[*run.Replay]Excerpt
}

// An Excerpt is the output around a defect.
type Excerpt struct {
	Lines []string
	Bad   int // the index of its own line
	// Complaint is the name that the defect has there.
	Complaint string
}

func (t *Trial) record(o occurrence, unset *value.Slot) *Flaw {
	f := &Flaw{Defect: o.Defect, Entry: o.file.Entry, Unset: unset, Guard: t.where(o), assignment: o.assignment, excerpts: map[*run.Replay]Excerpt{}}
	f.cluster.Current = t.space.Kubes[o.assignment.Kube].Minor
	f.cluster.Oldest, f.cluster.Catalog = f.cluster.Current, t.catalog
	offset := o.keyOffset()
	part := o.LeafAt(offset)
	switch {
	case o.Class == manifest.Unparsable:
		offset, part, f.Trimmed = t.blameBreak(o, unset)
		if f.WrongDefault = t.wrongDefault(o); !part.IsLiteral() {
			f.Beside, f.Short = openedBefore(o, o.keyOffset())
		}
	case o.Class == manifest.DuplicateKey:
		f.Twin = o.SourceOf(o.otherOffset())
		if o.LeafAt(o.otherOffset()).IsLiteral() {
			t.traceToDefault(f, o, part)
		}
		// A helper is right to give the key, if it is the caller that has another.
		part = below(commonOuter(part, o.LeafAt(o.otherOffset())), part)
	case o.Field.Fault == schema.WrongType:
		t.traceToDefault(f, o, o.LeafAt(o.otherOffset()))
	default:
		if t.traceToDefault(f, o, part); o.Field.Fault == schema.Unknown {
			if block := t.misplacedBlock(o, part); block != nil {
				part, f.InDefault = block, nil
				f.Beside, f.Short = openedBefore(o, startOf(o.view, block))
			}
		}
	}
	if f.At = o.SourceOf(offset); !part.IsLiteral() {
		f.At = part.At.Action()
	}
	for outer := part.Outer; outer.Outer != nil; outer = outer.Outer {
		if outer.At != part.At {
			f.Via = append(f.Via, outer.At.Action())
		}
	}
	f.Tried = excerptOf(o)
	t.Flaws = append(t.Flaws, f)
	return f
}

// commonOuter returns the innermost part that holds both.
func commonOuter(a, b *manifest.Part) *manifest.Part {
	for outer := a.Outer; ; outer = outer.Outer {
		if below(outer, b) != nil {
			return outer
		}
	}
}

// below returns the part directly inside outer that is or holds inner, or nil.
func below(outer, inner *manifest.Part) *manifest.Part {
	for inner != nil && inner.Outer != outer {
		inner = inner.Outer
	}
	return inner
}

// The lines of output that are shown on each side of the one at fault.
const linesBefore, linesAfter = 2, 1

func excerptOf(o occurrence) Excerpt {
	var lines []string
	bad := 0
	for line := range o.document.Lines(o.Text) {
		switch {
		case line.Start <= o.keyOffset() && o.keyOffset() <= line.End:
			lines = lines[max(0, len(lines)-linesBefore):]
			bad = len(lines)
		case !line.HasContent(o.Text):
			continue
		case line.Start > o.keyOffset() && len(lines) > bad+linesAfter:
			return Excerpt{lines, bad, o.Name}
		}
		lines = append(lines, strings.ReplaceAll(strings.TrimRight(line.In(o.Text), " \r"), yamltree.Filler, "…"))
	}
	return Excerpt{lines, bad, o.Name}
}

// Goal returns what a witness for the flaw must show.
func (f *Flaw) Goal(s *value.Space) witness.Goal {
	versions := s.And(s.Kube.Is(f.assignment.Kube), s.Helm.Is(f.assignment.Helm))
	goal := witness.Goal{Guard: s.And(f.Guard, versions), Seeds: f.assignment.Settings, Output: f.Entry, Shown: func(r *run.Replay) (int, bool) {
		return 0, f.Excerpt(r).Lines != nil
	}}
	if f.Unset != nil {
		goal.Keep = []*value.Slot{f.Unset}
	}
	return goal
}

// HappensIn reports whether an assignment has all that the flaw takes.
func (f *Flaw) HappensIn(a *value.Assignment) bool {
	return a.Meets(f.Guard) && (f.Unset == nil || !a.Changes(f.Unset)) &&
		!slices.ContainsFunc(f.assignment.Settings, func(setting value.Setting) bool { return !a.Changes(setting.Slot) })
}

// Excerpt returns the output around the defect in a replay. It has no lines if that does not show it.
func (f *Flaw) Excerpt(r *run.Replay) Excerpt {
	if e, known := f.excerpts[r]; known || r.Output(f.Entry) == nil {
		return e
	}
	layout := manifest.Lay(r.Space, r.Space.Defaults, r.Output(f.Entry), bdd.True)
	f.excerpts[r] = Excerpt{}
	for _, document := range manifest.Split(layout.Text) {
		if layout.UnknownLines(document) != nil {
			continue
		}
		defects := manifest.Inspect(document.In(layout.Text), f.cluster)
		if i := slices.IndexFunc(defects, f.Same); i >= 0 {
			f.excerpts[r] = excerptOf(occurrence{&view{Layout: layout}, defects[i], document})
			break
		}
	}
	return f.excerpts[r]
}
