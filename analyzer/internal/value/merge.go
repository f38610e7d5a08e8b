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
	return &Op{
		Name: name, Kinds: Map, Whole: true,
		Run: func(args []any) (any, error) { return mergePlain(args[0], args[1], overwrite), nil },
		Truthy: func(s *Space, t *Term) (bdd.Guard, bool) {
			// A source that holds only nulls adds nothing unless it overwrites.
			adds := s.Truthy(t.Args[1])
			if !overwrite && adds != bdd.False {
				adds = s.And(adds, s.Or(s.Wild.Not(), s.Truthy(s.Opaque(t))))
			}
			return s.Or(s.Truthy(t.Args[0]), adds), true
		},
	}
}

// IsMerge reports whether a term is the merge of two maps.
func IsMerge(t *Term) bool { return t.Op != nil && t.Op.Whole && t.Op.Kinds == Map && len(t.Args) == 2 }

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

// mergeCases says where a key's two values are merged in turn, and where the source's replaces the other.
func (s *Space) mergeCases(dst, src Value, key string, overwrite bool) (deeper, replaced bdd.Guard) {
	replaced = s.mergeOffers(src, key, overwrite)
	if replaced == bdd.False {
		return bdd.False, bdd.False
	}
	old := s.Field(dst, key)
	if deeper = s.Is(old, Map); deeper != bdd.False {
		deeper = s.And(deeper, s.Is(s.Field(src, key), Map))
	}
	if !overwrite {
		replaced = s.And(replaced, s.Truthy(old).Not())
	}
	return deeper, s.And(replaced, deeper.Not())
}

// mergedField works a key out for reasonable inputs. For proofs it is one term, since merges of unknown maps multiply their cases.
func (s *Space) mergedField(t *Term, key string) Value {
	overwrite := t.Op == opMergeOverwrite
	deeper, replaced := s.mergeCases(t.Args[0], t.Args[1], key, overwrite)
	old, offered := s.OnlyReasonable(s.Field(t.Args[0], key)), s.OnlyReasonable(s.Field(t.Args[1], key))
	field := s.Pick(s.Reasonable(replaced), offered, old)
	if deeper = s.Reasonable(deeper); deeper != bdd.False {
		field = s.Pick(deeper, s.Merged(old, offered, overwrite), field)
	}
	return s.Pick(s.Wild, irreducible(opField, []Value{t, key}), field)
}

// MergeInto merges a live map into an object where g holds, as sprig does: nested maps end up shared.
func (s *Space) MergeInto(dst *Object, src Value, g bdd.Guard, overwrite bool) {
	s.mergeInto(dst, src, g, overwrite, 0)
}

func (s *Space) mergeInto(dst *Object, src Value, g bdd.Guard, overwrite bool, depth int) {
	for _, alt := range Alts(src) {
		from, ok := s.Thaw(alt.Value).(*Object)
		if here := s.And(g, alt.Guard); ok && here != bdd.False && from.object != dst.object && depth < maxDepth {
			s.mergeObject(dst, from, here, overwrite, depth)
		}
	}
}

func (s *Space) mergeObject(dst, src *Object, g bdd.Guard, overwrite bool, depth int) {
	open := !IsPlain(src.base)
	keys := slices.AppendSeq(plainKeys(src.base), maps.Keys(src.entries))
	if open {
		s.materialise(dst.object)
		keys = slices.AppendSeq(keys, maps.Keys(dst.entries))
		keys = slices.AppendSeq(keys, maps.Keys(dst.thawed)) // a variable may hold one of these
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		s.Spend(1)
		deeper, replaced := s.mergeCases(dst, src, key, overwrite)
		old, offered := s.Field(dst, key), s.Field(src, key)
		for _, alt := range Alts(old) {
			if inner, ok := alt.Value.(*Object); ok && deeper != bdd.False {
				s.mergeInto(inner, offered, s.And(s.And(g, deeper), alt.Guard), overwrite, depth+1)
			}
		}
		if open {
			s.promote(dst.object, key)
		}
		s.Set(dst, key, offered, s.And(g, replaced))
	}
	if open {
		base := dst.base
		if base == nil {
			base = map[string]any{}
		}
		s.setBase(dst.object, s.Pick(s.writeGuard(dst.object, g), s.Merged(base, src.base, overwrite), base))
	}
}
