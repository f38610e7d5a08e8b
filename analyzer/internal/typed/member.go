package typed

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/near"
)

// A Member is what a name selects from a value.
type Member struct {
	// Method is set for a method, and Value for all else.
	Method *types.Signature
	Value  value.Value
	// Certain is set if the type shows which of the two it is.
	Certain bool
	// IsAbsent is set for a key that the program never gives a map. Meant is then one that it does give and that is spelt nearly alike, or empty.
	IsAbsent bool
	Meant    string
}

// Select returns a field, a key or a method of one alternative of a frozen value.
func Select(receiver value.Value, field string) (Member, error) {
	t, unknown := Of(receiver), Member{Value: Type{}.from(receiver, field)}
	if t.Go == nil || isReflectValue(t.indirect().Go) {
		return unknown, nil
	}
	inner := t.indirect()
	found, path, throughPointer := types.LookupFieldOrMethod(inner.Go, inner.addressable, nil, field)
	read := Type{addressable: inner.addressable || throughPointer, optional: t.optional}
	switch found := found.(type) {
	case *types.Func:
		return Member{Method: found.Signature(), Certain: true}, nil
	case *types.Var:
		read.Go = found.Type()
		return Member{Value: t.refine(read, field).from(receiver, field), Certain: true}, nil
	}
	if t.isOpen() || path != nil { // for reflection, a name that Go finds ambiguous may not be
		return unknown, nil
	}
	if m, ok := inner.Go.Underlying().(*types.Map); ok && types.AssignableTo(types.Typ[types.String], m.Key()) {
		entry := Member{Value: t.refine(Type{Go: m.Elem(), optional: true}, field).from(receiver, field), Certain: true}
		if entry.IsAbsent = t.data != nil && t.data.Keys != nil && !slices.Contains(t.data.Keys, field) && !t.data.StrayKeys[field]; entry.IsAbsent {
			entry.Meant = twinOf(field, t.data.Keys)
		}
		return entry, nil
	}
	switch {
	case throughPointer:
		return unknown, fmt.Errorf("%s is a method of *%s, and this %[2]s is not addressable", field, inner)
	case !token.IsExported(field) && slices.Contains(inner.memberNames(), field):
		return unknown, fmt.Errorf("%s of %s is not exported", field, inner)
	}
	return unknown, fmt.Errorf("%s has no field or method %s", inner, field)
}

func twinOf(key string, given []string) string {
	for _, other := range given {
		if strings.EqualFold(other, key) || near.IsSlip(other, key) && !strings.HasPrefix(key, other) { // Pager is no slip for Page
			return other
		}
	}
	return ""
}

// refine returns the type of a part, which the program may show better than its declaration does.
func (t Type) refine(declared Type, key string) Type {
	if t.data == nil || t.data.Parts[key] == nil {
		return declared
	}
	part := OfData(t.data.Parts[key])
	part.optional = true
	return part
}

// IsInferred reports whether the type of a value is not declared, but is what the program was seen to put there.
func IsInferred(leaf value.Value) bool {
	t := Of(leaf)
	return t.optional && t.data != nil
}

// Advise says how to mend a name that Select rejects, or returns "".
func Advise(receiver value.Value, field string) string {
	names := Of(receiver).indirect().memberNames()
	exported := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !token.IsExported(name) })
	i := slices.IndexFunc(exported, func(name string) bool { return strings.EqualFold(name, field) })
	switch {
	case slices.Contains(exported, field):
		return "pass a pointer, or give the method a value receiver"
	case i >= 0:
		return "did you mean " + exported[i] + "?"
	case slices.Contains(names, field):
		return "export it, or add a method that returns it"
	}
	if meant := near.Name(field, exported); meant != "" {
		return "did you mean " + meant + "?"
	}
	return ""
}

// Has reports whether a value is known to have a field or a method.
func Has(receiver value.Value, field string) bool {
	t := Of(receiver)
	return !t.isOpen() && token.IsExported(field) && slices.Contains(t.indirect().memberNames(), field)
}

// memberNames lists the fields and methods, promoted and unexported ones too.
func (t Type) memberNames() (names []string) {
	for method := range types.NewMethodSet(types.NewPointer(t.Go)).Methods() {
		names = append(names, method.Obj().Name())
	}
	seen := map[*types.Struct]bool{}
	var add func(Type)
	add = func(t Type) {
		structure, ok := t.indirect().Go.Underlying().(*types.Struct)
		if !ok || seen[structure] {
			return
		}
		seen[structure] = true
		for field := range structure.Fields() {
			if names = append(names, field.Name()); field.Embedded() {
				add(Type{Go: field.Type()})
			}
		}
	}
	add(t)
	return names
}
