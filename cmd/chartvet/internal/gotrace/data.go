package gotrace

import (
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/chartvet/chartvet/internal/goprogram"
)

// dataOf returns the type of a value, and of what the program puts in those of its parts that may hold anything. It is nil for the zero ref.
func (t *tracer) dataOf(r ref, depth int) *goprogram.Data {
	if r.value == nil {
		return nil
	}
	data := &goprogram.Data{Type: r.value.Type(), Parts: map[string]*goprogram.Data{}}
	if depth == 0 || !hasOpenParts(data.Type) {
		return data
	}
	parts := t.openParts(r)
	if isTracedMap(data.Type) {
		data.Keys, data.StrayKeys = slices.Sorted(maps.Keys(parts)), t.strayKeys
	}
	for name, values := range parts {
		if held := flatMap(choice[ref]{known: values}, t.boxed); held.isSingle() && !isPlaceholder(held.known[0]) {
			data.Parts[name] = t.dataOf(held.known[0], depth-1)
		}
	}
	return data
}

// isPlaceholder matches nil, false, 0 and "". A template tests for those before it reads what other callers put there.
func isPlaceholder(r ref) bool {
	c, isConstant := r.value.(*ssa.Const)
	return r.value == nil || isConstant && (c.IsNil() || c.Value != nil && slices.Contains([]string{"false", "0", `""`}, c.Value.ExactString()))
}

func hasOpenParts(t types.Type) bool {
	if structure, ok := pointee(t).Underlying().(*types.Struct); ok {
		return slices.ContainsFunc(slices.Collect(structure.Fields()), func(field *types.Var) bool { return types.IsInterface(field.Type()) })
	}
	return isTracedMap(t)
}

// openParts returns what is written to each key or field that has an interface type, where all writes are known.
func (t *tracer) openParts(r ref) map[string][]ref {
	owners := t.origins(r)
	structure, isStruct := pointee(r.value.Type()).Underlying().(*types.Struct)
	if !isStruct {
		if owners.isSingle() {
			if byKey, complete := t.entries(owners.known[0]); complete {
				return byKey
			}
		}
		return nil
	}
	if !areVariables(owners) || slices.ContainsFunc(owners.known, func(owner ref) bool { return t.leakedData[owner.value] }) {
		return nil
	}
	parts := map[string][]ref{}
	for field := range structure.Fields() {
		if types.IsInterface(field.Type()) && field.Exported() {
			parts[field.Name()] = t.fieldValues(owners, field.Origin())
		}
	}
	return parts
}

func sameData(a, b *goprogram.Data) bool {
	return a == b || a != nil && b != nil && types.Identical(a.Type, b.Type) && slices.Equal(a.Keys, b.Keys) && maps.EqualFunc(a.Parts, b.Parts, sameData)
}
