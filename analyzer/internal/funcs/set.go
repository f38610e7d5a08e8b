package funcs

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"github.com/Masterminds/sprig/v3"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Set is the functions that templates outside a chart can call. The nil Set is Helm's.
type Set struct {
	known registry
	// Open is set if there may be others, about which nothing is known.
	Open bool
}

// The names that stand for many functions in Declare.
const (
	Sprig    = "sprig"
	Helmfile = "helmfile"
)

// Declare returns Go's built-in functions and the named ones. Only those that come with Sprig or Helmfile have a known meaning.
func Declare(names []string) *Set {
	s := &Set{known: maps.Clone(goLibrary())}
	if slices.Contains(names, Sprig) || slices.Contains(names, Helmfile) {
		maps.Copy(s.known, sprigLibrary())
	}
	if slices.Contains(names, Helmfile) {
		maps.Copy(s.known, helmfileLibrary())
	}
	for _, name := range names {
		if name != Sprig && name != Helmfile {
			s.known[name] = foreign(name, anySignature)
		}
	}
	return s
}

// Undeclared returns the functions of a template whose program is not known.
func Undeclared() *Set {
	s := Declare(nil)
	s.Open, s.known["semverCompare"] = true, presumedSemverCompare()
	return s
}

// Lookup returns the function of a name, or nil if there is none for certain.
func (s *Set) Lookup(name string) *Func {
	switch {
	case s == nil:
		return Lookup(name)
	case s.Open && s.known[name] == nil:
		return foreign(name, anySignature)
	}
	return s.known[name]
}

// Has reports whether a function is known to exist.
func (s *Set) Has(name string) bool {
	return s == nil && Lookup(name) != nil || s != nil && s.known[name] != nil
}

// IsBuiltIn reports whether every template has a function of a name.
func IsBuiltIn(name string) bool { return goLibrary()[name] != nil }

// Replaces reports whether a name has a function that is not modelled, as where a program has its own and, or or not.
func (s *Set) Replaces(name string) bool {
	return s != nil && s.known[name] != nil && s.known[name].Foreign
}

// Names returns the names of the functions that are known to exist, sorted.
func (s *Set) Names() []string {
	if s == nil {
		return Names()
	}
	return slices.Sorted(maps.Keys(s.known))
}

var anySignature = reflect.TypeFor[func(...any) any]()

// foreign returns a function of which only the signature is known.
func foreign(name string, signature reflect.Type) *Func {
	return &Func{Name: name, Signature: signature, Foreign: true, model: func(c *Call) value.Value {
		return c.Heap.Thaw(c.Blind(value.KindOfType(signature.Out(0)), "the function "+name))
	}}
}

var goLibrary = sync.OnceValue(func() registry {
	r := registry{}
	for name := range builtIns {
		r[name] = Lookup(name)
	}
	// A chart has no function to call, and its slice is Sprig's.
	r["call"], r["slice"] = foreign("call", reflect.TypeFor[func(any, ...any) any]()), foreign("slice", anySignature)
	return r
})

var sprigLibrary = sync.OnceValue(func() registry {
	r := registry{}
	for name, implementation := range sprig.GenericFuncMap() {
		if r[name] = Lookup(name); r[name] == nil || helmFuncs[name] != nil { // Helm drops or replaces it
			r[name] = foreign(name, reflect.TypeOf(implementation))
		}
	}
	return r
})

var helmfileLibrary = sync.OnceValue(func() registry {
	r := registry{"sprigGet": Lookup("get")}
	for names, signature := range map[string]reflect.Type{
		"exec":                                  reflect.TypeFor[func(string, []any, ...string) string](),
		"envExec":                               reflect.TypeFor[func(map[string]any, string, []any, ...string) string](),
		"isFile isDir":                          reflect.TypeFor[func(string) bool](),
		"readFile requiredEnv fetchSecretValue": reflect.TypeFor[func(string) string](),
		"readDir readDirEntries fromYaml":       reflect.TypeFor[func(string) any](),
		"toYaml":                                reflect.TypeFor[func(any) string](),
		"expandSecretRefs":                      reflect.TypeFor[func(any) any](),
		"setValueAtPath":                        reflect.TypeFor[func(string, any, any) any](),
		"get":                                   reflect.TypeFor[func(string, ...any) any](),
		"getOrNil required":                     reflect.TypeFor[func(string, any) any](),
		"tpl include":                           reflect.TypeFor[func(string, any) string](),
	} {
		for name := range strings.FieldsSeq(names) {
			r[name] = foreign(name, signature)
		}
	}
	return r
})

// presumedSemverCompare is Sprig's where its first argument is a range of versions, which leaves little doubt. It rejects no other use.
func presumedSemverCompare() *Func {
	const name = "semverCompare"
	unknown := foreign(name, anySignature)
	return &Func{Name: name, Signature: anySignature, model: func(c *Call) value.Value {
		if len(c.Args) != 2 || value.SlotOf(c.Args[1]) == nil && c.Mode != value.AnyInput && !isVersion(c.Args[1]) {
			return unknown.model(c)
		}
		text, _ := c.Args[0].(string)
		if _, err := constraints.parse(text); err != nil || text == "" {
			return unknown.model(c)
		}
		c.Func = Lookup(name)
		return c.Do()
	}}
}

func isVersion(v value.Value) bool {
	text, _ := v.(string)
	_, err := semver.NewVersion(text)
	return err == nil
}
