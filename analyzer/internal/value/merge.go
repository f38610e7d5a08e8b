package value

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// A merge of maps whose keys are not all known is a term that works out each key when it is read.
var (
	opMerge          = newMergeOp("merge", false)
	opMergeOverwrite = newMergeOp("mergeOverwrite", true)
)

func newMergeOp(name string, overwrite bool) *Op {
	return &Op{Name: name, Kinds: Map, Whole: true, Run: func(args []any) (any, error) { return mergePlain(args[0], args[1], overwrite), nil }}
}

// The hooks refer back to their ops, so they cannot be part of the declarations.
func init() { opMerge.Truthy, opMergeOverwrite.Truthy = mergeTruthy, mergeTruthy }

func mergeTruthy(s *Space, t *Term) (bdd.Guard, bool) {
	adds := s.Truthy(t.Args[1])
	if t.Op == opMerge && adds != bdd.False && s.Mode == AnyInput { // a source that holds only nulls adds nothing
		adds = s.And(adds, s.Truthy(s.Opaque(t)))
	}
	return s.Or(s.Truthy(t.Args[0]), adds), true
}

// IsMerge reports whether a term is the merge of two maps.
func IsMerge(t *Term) bool { return t.Op == opMerge || t.Op == opMergeOverwrite }

func mergePlain(dst, src any, overwrite bool) map[string]any {
	merged := map[string]any{}
	kept, _ := dst.(map[string]any)
	offered, _ := src.(map[string]any)
	maps.Copy(merged, kept)
	for key, v := range offered {
		switch {
		case KindOf(v) == Map && KindOf(merged[key]) == Map:
			merged[key] = mergePlain(merged[key], v, overwrite)
		case overwrite, v != nil && !IsTrue(merged[key]):
			merged[key] = v
		}
	}
	return merged
}

// Merged returns the result of merging two frozen maps, without changing either.
func (s *Space) Merged(dst, src Value, overwrite bool) Value {
	if overwrite {
		return s.Defer(opMergeOverwrite, dst, src)
	}
	return s.Defer(opMerge, dst, src)
}

func (s *Space) mergeOffers(src Value, key string, overwrite bool) bdd.Guard {
	if overwrite {
		return s.Has(src, key)
	}
	return s.Is(s.Field(src, key), Nil).Not()
}

// MergeCases says where a key's two values are merged in turn, and where the source's replaces the other.
func (s *Space) MergeCases(dst, src Value, key string, overwrite bool) (deeper, replaced bdd.Guard) {
	old, offered := s.Field(dst, key), s.Field(src, key)
	if s.Mode != AnyInput { // where two inputs can give a key, nobody needs the one that the chart knows nothing of
		if isFree(old) && isUnasked(offered) {
			return bdd.False, bdd.False
		} else if slot := SlotOf(offered); slot != nil && !slot.Fixed && slot.Default != nil && isUnasked(old) {
			return bdd.False, bdd.True
		}
	}
	if s.Kinds(offered)&Map != 0 && (s.Mode == AnyInput || !isUntyped(old) || !isUntyped(offered)) { // nor maps to both
		// Whoever supplies a key that is merged into a map supplies a map, and supplying none is like an empty one.
		if deeper = s.Is(old, Map); deeper != bdd.False && (s.Mode == AnyInput || !isUntyped(offered)) {
			deeper = s.And(deeper, s.Is(offered, Map))
		}
	}
	if replaced = deeper.Not(); replaced != bdd.False && !overwrite && offered != nil {
		replaced = s.And(replaced, s.Truthy(old).Not())
	}
	if replaced != bdd.False {
		replaced = s.And(replaced, s.mergeOffers(src, key, overwrite))
	}
	return deeper, replaced
}

// isFree reports whether a value is an input that a witness may set, or else nil.
func isFree(v Value) bool {
	return v != nil && allInputs(v, func(slot *Slot) bool { return !slot.Fixed })
}

// IsUndeclared reports whether a value is there only if the user gives a key that has no default.
func IsUndeclared(v Value) bool {
	return v != nil && allInputs(v, func(slot *Slot) bool { return slot.Default == nil })
}

func isUntyped(v Value) bool { return allInputs(v, (*Slot).Untyped) }

func isUnasked(v Value) bool {
	return allInputs(v, func(slot *Slot) bool { return slot.Untyped() && !slot.Foreign && slot.Term().asked == nil })
}

// allInputs reports whether each alternative of a value is nil, or an input that passes a test.
func allInputs(v Value, test func(*Slot) bool) bool {
	if m, ok := v.(Mutable); ok {
		v = m.Origin()
	}
	if c, ok := v.(*Choice); ok {
		return !slices.ContainsFunc(c.Alts, func(alt Alt) bool { return !allInputs(alt.Value, test) })
	}
	slot := SlotOf(v)
	return v == nil || slot != nil && test(slot)
}

// mergedField works a key out. For proofs it is one term, since merges of unknown maps multiply their cases.
func (s *Space) mergedField(t *Term, key string) Value {
	if s.Mode == AnyInput {
		return Sealed(opField, t, key)
	}
	overwrite := t.Op == opMergeOverwrite
	deeper, replaced := s.MergeCases(t.Args[0], t.Args[1], key, overwrite)
	old, offered := s.Field(t.Args[0], key), s.Field(t.Args[1], key)
	field := s.Pick(replaced, offered, old)
	if deeper != bdd.False {
		field = s.Pick(deeper, s.Merged(old, offered, overwrite), field)
	}
	return field
}
