package trial

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// blameBreak chooses among the pieces up to the bad line. The part holds the byte at the offset, and trimmed is what it has lost before it.
func (t *Trial) blameBreak(o occurrence, unset *value.Slot) (offset int, part *manifest.Part, trimmed string) {
	for _, leaf := range slices.Backward(o.leaves()) {
		if unset != nil && leaf.Start < len(o.Text) && slices.Contains(t.operandsOf(leaf), unset) {
			return leaf.Start, naming(leaf, unset), ""
		}
	}
	if j, found := t.trimmedJoint(o); found {
		return j.offset, j.part, j.lost[:1]
	}
	bad, before := o.LeafAt(o.keyOffset()), o.LeafAt(o.otherOffset())
	common := commonOuter(bad, before)
	// If spaces before an action have shifted only the first line of a helper, the fault is not the helper's.
	if margin := manifest.LineAt(o.Text, o.otherOffset()).Start; margin > 0 && below(common, o.LeafAt(margin)) == nil && o.LeafAt(margin).IsLiteral() {
		return o.otherOffset(), below(commonOuter(o.LeafAt(margin), before), before), ""
	}
	bad, before = below(common, bad), below(common, before)
	// A line that is there without the one before it, and parses then, is the victim of that.
	if !t.space.Implies(bad.Guard, before.Guard) && t.space.Implies(before.Guard, bad.Guard) || bad.IsLiteral() && !before.IsLiteral() && before.Guard == bad.Guard {
		return o.otherOffset(), before, ""
	}
	return o.keyOffset(), bad, ""
}

// naming returns the innermost part around a leaf whose action names a key, or else the outermost.
func naming(part *manifest.Part, slot *value.Slot) *manifest.Part {
	for part.Outer.Outer != nil && !strings.Contains(part.At.Action().Text(), slot.Key) {
		part = part.Outer
	}
	return part
}

// A joint is a place in a line of output where a trim marker has taken white space that stands in the template.
type joint struct {
	offset int
	part   *manifest.Part // the later one
	lost   string
}

// trimmedJoint returns the nearest joint whose white space, once put back, does away with a syntax error.
// Failing that, it returns one that has joined a key or an item to the lines at fault.
func (t *Trial) trimmedJoint(o occurrence) (_ joint, found bool) {
	joints := jointsIn(o.view, manifest.Range{Start: o.document.Start, End: manifest.LineAt(o.Text, o.keyOffset()).End})
	slices.Reverse(joints)
	for _, j := range joints[:min(len(joints), budget.Joints)] {
		document := o.Text[o.document.Start:j.offset] + j.lost + o.Text[j.offset:o.document.End]
		t.space.Spend(len(document) / budget.ParsedPerStep)
		if !manifest.BreaksUpTo(document, manifest.LineAt(o.Text, o.keyOffset()).End-o.document.Start+len(j.lost)) {
			return j, true
		}
	}
	for _, j := range joints {
		rest := strings.TrimLeft(o.Text[j.offset:manifest.LineAt(o.Text, j.offset).End], " ")
		if j.offset > o.otherOffset() && j.lost[0] == '\n' && (j.offset > o.keyOffset() || strings.HasPrefix(rest, "- ") || strings.Contains(rest+" ", ": ")) {
			return j, true
		}
	}
	return joint{}, false
}

func jointsIn(v *view, r manifest.Range) (joints []joint) {
	var previous *manifest.Part // the last leaf with more than white space
	end := 0
	for _, leaf := range v.LeavesOf(r) {
		content := manifest.Range{Start: max(leaf.Start, r.Start), End: min(leaf.End, r.End)}.Trimmed(v.Text)
		if content.Start == content.End {
			continue
		}
		if between := v.Text[min(end, content.Start):content.Start]; previous != nil && !strings.Contains(between, "\n") {
			common := commonOuter(leaf, previous)
			part, earlier := below(common, leaf), below(common, previous).At.Span()
			switch later := part.At.Span().Trimmed(); {
			case later.File != earlier.File || later.Start <= earlier.End:
			case later.Line() > (source.Span{File: earlier.File, Start: earlier.End}).Line():
				margin := later.File.Line(later.Line())
				joints = append(joints, joint{content.Start, part, "\n" + cmp.Or(between, later.File.Text[margin.Start:margin.Trimmed().Start])})
			case between == "" && strings.HasPrefix(later.Text(), "{{-"):
				joints = append(joints, joint{content.Start, part, " "})
			}
		}
		previous, end = leaf, content.End
	}
	return joints
}

// startOf returns where the first word that a part prints stands.
func startOf(v *view, part *manifest.Part) int {
	for _, leaf := range v.Leaves {
		if content := (manifest.Range{Start: leaf.Start, End: leaf.End}).Trimmed(v.Text); content.Start < content.End && (leaf == part || below(part, leaf) != nil) {
			return content.Start
		}
	}
	return 0
}

// openedBefore returns the key without a value on the line before a word that is no deeper, and how many columns the word lacks.
func openedBefore(o occurrence, offset int) (key string, short int) {
	const step = 2
	line := manifest.LineAt(o.Text, offset)
	above := manifest.Range{Start: o.document.Start, End: max(line.Start, o.document.Start)}.Trimmed(o.Text)
	before := manifest.LineAt(o.Text, above.End).In(o.Text)
	key, opens := strings.CutSuffix(strings.Trim(before, "- \r"), ":")
	short = len(before) - len(strings.TrimLeft(before, "- ")) + step - (offset - line.Start)
	if !opens || short < step || line.Trimmed(o.Text).Start != offset || strings.HasPrefix(o.Text[offset:], "- ") && short == step {
		return "", 0
	}
	return key, short
}

// misplacedBlock returns the outermost action whose lines start in the column of an unknown key, and with a key that is unknown too.
// What it prints is then likely to be right, and in the wrong place.
func (t *Trial) misplacedBlock(o occurrence, leaf *manifest.Part) (block *manifest.Part) {
	columnOf := func(offset int) int { return offset - manifest.LineAt(o.Text, offset).Start }
	for part := leaf; part.Outer != nil; part = part.Outer {
		start := startOf(o.view, part)
		if part.IsLiteral() || columnOf(start) != columnOf(o.keyOffset()) || manifest.LineAt(o.Text, start).Trimmed(o.Text).Start != start {
			continue
		}
		beside, _ := openedBefore(o, start)
		if slices.ContainsFunc(t.occurrences(o.view, part.At), func(first occurrence) bool {
			return first.keyOffset() == start && first.Class == manifest.BadField && first.Field.Fault == schema.Unknown && (beside != "" || first.Field.Belongs != "")
		}) {
			block = part
		}
	}
	return block
}

// traceToDefault notes the values that a leaf prints, and where in the default of the first the key at fault stands.
func (t *Trial) traceToDefault(f *Flaw, o occurrence, leaf *manifest.Part) {
	f.Prints = t.operandsOf(leaf)
	if len(f.Prints) == 0 || o.LeafAt(o.keyOffset()) != leaf {
		return
	}
	// The keys above it in the leaf's text are its path.
	var path []string
	lines, depth := slices.Collect(manifest.Range{Start: manifest.LineAt(o.Text, leaf.Start).Start, End: manifest.LineAt(o.Text, o.keyOffset()).End}.Lines(o.Text)), math.MaxInt
	for _, line := range slices.Backward(lines) {
		content := manifest.Range{Start: max(line.Start, leaf.Start), End: line.End}.Trimmed(o.Text)
		key, _, isEntry := strings.Cut(content.In(o.Text), ":")
		if column := content.Start - line.Start; column < depth && strings.HasPrefix(key, "- ") {
			path, depth = nil, column+1 // values.yaml is followed as far as its lists
		} else if column < depth && isEntry {
			path, depth = append([]string{strings.Trim(key, `"'`)}, path...), column
		}
	}
	if preset, ok := chart.At(f.Prints[0].Default, path...); ok && value.KindOf(f.Prints[0].Default)&value.Scalar == 0 && (path != nil || value.IsTrue(preset)) {
		f.InDefault = append([]string{}, path...)
	}
}
