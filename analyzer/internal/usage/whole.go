package usage

import (
	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// usedWhole returns the inputs that are printed, compared or handed on with all that lies below them, but not in a value that is no use.
func usedWhole(s *value.Space, facts *eval.Facts, isNoUse func(value.Value) bool) map[*value.Slot]bool {
	whole, seen := map[*value.Slot]bool{}, map[value.Value]bool{}
	var walk func(bdd.Guard, value.Value)
	walk = func(_ bdd.Guard, v value.Value) {
		if value.IsPlain(v) || seen[v] {
			return
		}
		if s.Spend(1); isNoUse(v) {
			return
		}
		if t, ok := v.(*value.Term); ok && t.Slot != nil {
			whole[t.Slot] = true
		} else if seen[v] = true; !ok || !value.LooksAtShape(t) {
			value.Parts(v, walk)
		}
	}
	for _, output := range facts.Outputs {
		walk(bdd.True, output.Text)
	}
	for _, v := range facts.HandedOn {
		walk(bdd.True, v)
	}
	for _, atom := range s.Atoms() {
		// A loop over a map reads each entry that it has by name, so the question for a made-up one uses none of them.
		isOfLoop := atom.Asks == value.HasElement && atom.Subject.Slot != nil && asMap(atom.Subject.Slot.Default) != nil
		if atom.Subject.Slot == nil || atom.Asks != value.IsTruthy && atom.Asks != value.IsOfKind && !isOfLoop {
			walk(bdd.True, atom.Subject)
		}
	}
	return whole
}

func isChecksum(v value.Value) bool {
	_, isDigest := value.Printed(v, value.Digests)
	return isDigest
}

// isChecksumOfAll reports whether a value is a digest of all of .Values. That restarts the pods on any change, and is no use of a key.
func isChecksumOfAll(v value.Value) bool {
	text, isDigest := value.Printed(v, value.Digests)
	for _, encoding := range []value.Printing{value.EncodesYAML, value.EncodesJSON} {
		if all, ok := value.Printed(text, encoding); ok && isDigest {
			return value.SlotOf(all) != nil && value.SlotOf(all).Parent == nil
		}
	}
	return false
}
