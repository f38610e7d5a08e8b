package funcs

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
)

// RootFields are the keys of the dot that Helm gives each file.
var RootFields = []string{"Values", "Release", "Chart", "Capabilities", "Files", "Template", "Subcharts"}

// Method returns the method of that name of one alternative of a value, or nil. Its first parameter is the receiver.
func Method(receiver value.Value, name string) *Func {
	if o, ok := receiver.(*heap.Map); ok && o.HelmValues {
		return valuesMethods()[name]
	}
	if t := staticType(receiver); t != nil && t.NumMethod() > 0 {
		return memberOf(t, name).method
	}
	return nil
}

// ReadField returns a field of one alternative of a value, and reports where it has none. That counts where g holds.
// boxed says that the value was read from a map or a list, which changes Go's message.
func (e *Env) ReadField(g bdd.Guard, receiver value.Value, name string, boxed bool) value.Value {
	if table, ok := e.Cluster.versionMember(e.Space, receiver, name); ok {
		return table
	}
	kinds := e.Kinds(receiver)
	if !e.Named[name] {
		e.Named[name] = true
	}
	if t := staticType(receiver); kinds == value.Other && t != nil {
		if name == "HelmVersion" {
			e.Host.Fault(Fault{
				Guard: e.And(g, e.WhereHelm(func(h kube.Helm) bool { return !h.AtLeast(3, 3) })), Class: NilDereference,
				Message: "can't evaluate field HelmVersion in type interface {}",
			})
		}
		if op := memberOf(t, name).field; op != nil {
			return e.Run(op, []value.Value{receiver})
		}
	}
	if kinds != value.Map {
		e.expectFields(g, receiver, name, boxed)
	}
	if m, ok := receiver.(*heap.Map); ok {
		return e.noteRead(g, m.Field(name))
	}
	switch _, isTerm := receiver.(*value.Term); {
	case isTerm, kinds&value.Map != 0:
		return e.Heap.Thaw(e.Field(receiver, name))
	}
	return e.Unknown(value.AnyKind)
}

// noteRead tells of the inputs that a map hands out, as it takes each from its base only once.
func (e *Env) noteRead(g bdd.Guard, v value.Value) value.Value {
	switch v := v.(type) {
	case *heap.Map:
		e.noteRead(g, v.Origin())
	case *value.Term:
		if v.Slot != nil {
			e.NoteRead(g, v.Slot)
		}
	case *value.Choice:
		for _, alt := range v.Alts {
			e.noteRead(g, alt.Value)
		}
	}
	return v
}

func (e *Env) expectFields(g bdd.Guard, receiver value.Value, name string, boxed bool) {
	for _, alt := range e.suspects(receiver) {
		if e.Kinds(alt.Value) == value.Map {
			continue
		}
		typeName := TypeName(alt.Value)
		if boxed && staticType(alt.Value) != kubeVersionByAddress {
			typeName = "interface {}"
		}
		fault := Fault{
			Guard: e.And(e.And(g, alt.Guard), e.Is(alt.Value, value.Map).Not()), Class: NilDereference,
			Message: fmt.Sprintf("can't evaluate field %s in type %s", name, typeName),
			Blame:   e.blameKind(alt.Value, value.Map), Operands: []value.Value{alt.Value},
		}
		if alt.Value == nil {
			fault.Message = "nil pointer evaluating interface {}." + name
		}
		if slot := value.SlotOf(alt.Value); slot != nil && slot.Role == value.ValuesKey && slices.Contains(RootFields, name) {
			fault.Blame = Blame{Subject: slot, Blameless: slot.Undetermined()} // no input could mend a wrong dot
		} else {
			e.Want(alt.Value, value.Map)
		}
		e.Host.Fault(fault)
	}
}

// A member is a method or a struct field of a Go type.
type member struct {
	method *Func
	field  *value.Op
}

type memberKey struct {
	t    reflect.Type
	name string
}

var members sync.Map // memberKey -> member; terms are equal only if their ops are

func memberOf(t reflect.Type, name string) member {
	found, ok := members.Load(memberKey{t, name})
	if !ok {
		m := findMember(t, name)
		if m == (member{}) {
			return m
		}
		found, _ = members.LoadOrStore(memberKey{t, name}, m)
	}
	return found.(member)
}

func findMember(t reflect.Type, name string) member {
	if method, ok := t.MethodByName(name); ok && method.Type.NumOut() > 0 {
		f := newFunc(name, method.Func)
		switch t {
		case reflect.TypeFor[kube.VersionSet]():
			f.model = modelHasAPI
		case kubeVersionByAddress:
			f.model = func(c *Call) value.Value {
				if table, ok := c.Cluster.versionMember(c.Space, c.Args[0], name); ok {
					return table
				}
				return c.lift()
			}
		}
		return member{method: f}
	}
	structure := t
	if t.Kind() == reflect.Pointer {
		structure = t.Elem()
	}
	if structure.Kind() != reflect.Struct {
		return member{}
	}
	field, ok := structure.FieldByName(name)
	if !ok || !field.IsExported() {
		return member{}
	}
	op := &value.Op{Name: name, Kinds: value.KindOfType(field.Type), Type: field.Type}
	if structure.Name() == "certificate" { // sprig's, which is never run
		op.Truthy = alwaysTruthy
	}
	addressed := t.Kind() == reflect.Pointer && field.Type.Kind() == reflect.Struct // so that its pointer methods are found
	if addressed {
		op.Type = reflect.PointerTo(field.Type)
	}
	op.Run = func(args []any) (any, error) {
		if reflect.TypeOf(args[0]) != t {
			return nil, errArgumentType
		}
		v := reflect.Indirect(reflect.ValueOf(args[0])).FieldByIndex(field.Index)
		if addressed {
			v = v.Addr()
		}
		return v.Interface(), nil
	}
	return member{field: op}
}

func tableAt(values any, path string) (map[string]any, error) {
	table, _ := values.(map[string]any)
	for key := range strings.SplitSeq(path, ".") {
		var ok bool
		if table, ok = table[key].(map[string]any); !ok {
			return nil, fmt.Errorf("%q is not a table", key)
		}
	}
	return table, nil
}

func scalarAt(values any, path string) (any, error) {
	keys := strings.Split(path, ".")
	if v, ok := chart.At(values, keys...); ok && value.KindOf(v) != value.Map {
		return v, nil
	}
	return nil, fmt.Errorf("%q is not a value", keys[len(keys)-1])
}

// valuesMethods are those of the map type that Helm uses for .Values and the root.
var valuesMethods = sync.OnceValue(func() map[string]*Func {
	methods := map[string]*Func{}
	for name, implementation := range map[string]any{
		"AsMap":     func(v any) any { return v },
		"YAML":      func(v any) string { text, _ := encodeYAML(v); return text + "\n" },
		"Table":     tableAt,
		"PathValue": scalarAt,
	} {
		methods[name] = newFunc(name, reflect.ValueOf(implementation))
		methods[name].op.Traits = value.Opaque
	}
	methods["Table"].model = func(c *Call) value.Value {
		table := c.lift() // for its failure
		if path, ok := c.Freeze(c.Args[1]).(string); ok {
			table = c.Args[0]
			for key := range strings.SplitSeq(path, ".") {
				table = c.Field(table, key)
			}
		}
		return c.Map(table, func(_ bdd.Guard, table value.Value) value.Value {
			if m, ok := table.(*heap.Map); ok {
				return m.AsHelmValues()
			}
			return c.Unknown(value.Map)
		})
	}
	methods["AsMap"].model = func(c *Call) value.Value { return c.Args[0].(*heap.Map).AsMap() }
	return methods
})
