package gotrace

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// load visits what an address may hold.
func (s *search) load(address ref) {
	switch a := address.value.(type) {
	case *ssa.FreeVar:
		s.visitBinding(a, address.frame, s.load)
	case *ssa.Alloc, *ssa.Global:
		if isStruct(pointee(a.Type())) || s.embedded(a) != nil {
			s.visit(address)
		} else {
			s.visitAll(s.stored(address))
		}
	case *ssa.FieldAddr:
		s.field(address.with(a.X), fieldOf(a.X.Type(), a.Field))
	case *ssa.IndexAddr:
		s.item(address.with(a.X), a)
	default:
		if isStruct(pointee(a.Type())) {
			s.visit(address)
		} else {
			s.found.unknown = true
		}
	}
}

func isStruct(t types.Type) bool {
	_, is := t.Underlying().(*types.Struct)
	return is
}

// variable visits an address, and the structs that are copied to it.
func (s *search) variable(address ref) {
	if _, isGlobal := address.value.(*ssa.Global); isGlobal {
		address.frame = nil // it is the same in all
	}
	copies := s.stored(address)
	if !isStruct(pointee(address.value.Type())) || copies == nil {
		s.found.known = append(s.found.known, address)
		return
	}
	if pointee(address.value.Type()).String() != "embed.FS" {
		s.found.known = append(s.found.known, address) // its fields may be set as well
	}
	s.visitAll(copies)
}

// stored returns what is written to a variable.
func (t *tracer) stored(address ref) (values []ref) {
	for _, store := range t.stores[address.value] {
		values = append(values, ref{store.Val, t.frameOf(store.Parent(), address.frame)})
	}
	return values
}

func (s *search) field(structure ref, field *types.Var) {
	s.visitAll(s.fieldValues(s.origins(structure), field))
}

// fieldValues returns what is written to a field: of those very structs where both sides are known, and else of any.
func (t *tracer) fieldValues(owners choice[ref], field *types.Var) (values []ref) {
	for _, store := range t.stores[field] {
		if !areVariables(owners) {
			values = append(values, ref{store.Val, t.root(store.Parent())})
			continue
		}
		for _, owner := range owners.known {
			written := ref{store.Val, t.frameOf(store.Parent(), owner.frame)}
			targets := t.origins(written.with(store.Addr.(*ssa.FieldAddr).X))
			if (!areVariables(targets) || slices.ContainsFunc(targets.known, owner.overlaps)) && !slices.Contains(values, written) {
				values = append(values, written)
			}
		}
	}
	return values
}

func areVariables(c choice[ref]) bool {
	return !c.unknown && !slices.ContainsFunc(c.known, func(r ref) bool {
		switch r.value.(type) {
		case *ssa.Alloc, *ssa.Global, *ssa.Const:
			return false
		}
		return true
	})
}
