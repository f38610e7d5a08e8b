package objects

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// An Offer is some names that can be looked up, such as those of a pod's volumes.
type Offer struct {
	// Unknown holds where there may be others.
	Unknown bdd.Guard

	space  *value.Space
	guards map[string]bdd.Guard
	fields map[string][]*Field
}

func (r *Release) offer(fields []*Field, unknown bdd.Guard) *Offer {
	o := &Offer{Unknown: unknown, space: r.Space, guards: map[string]bdd.Guard{}, fields: map[string][]*Field{}}
	for _, f := range fields {
		vague := f.Set()
		for _, word := range f.Words() {
			o.guards[word.Value], vague = r.Or(o.guards[word.Value], word.Guard), r.And(vague, word.Guard.Not())
			o.fields[word.Value] = append(o.fields[word.Value], f)
		}
		o.Unknown = r.Or(o.Unknown, vague)
	}
	return o
}

// Has reports whether a name is among them on some input.
func (o *Offer) Has(name string) bool { return o.fields[name] != nil }

// Fields returns those that can give a name.
func (o *Offer) Fields(name string) []*Field { return o.fields[name] }

// Field returns the first of them, or nil.
func (o *Offer) Field(name string) *Field { return cmp.Or(o.fields[name]...) }

// Where holds where a name is among them.
func (o *Offer) Where(name string) bdd.Guard { return o.guards[name] }

// Lacks holds where it surely is not.
func (o *Offer) Lacks(name string) bdd.Guard { return o.space.Or(o.guards[name], o.Unknown).Not() }

// Names returns them all, sorted.
func (o *Offer) Names() []string { return slices.Sorted(maps.Keys(o.fields)) }

// Offer returns the words at some paths below some fields, such as "ports[].name". All that is not known on the way leaves it open.
func (r *Release) Offer(holders []*Field, paths ...string) *Offer {
	var fields []*Field
	unknown := bdd.False
	var descend func(f *Field, path string)
	descend = func(f *Field, path string) {
		if unknown = r.Or(unknown, f.hidden); f.forms == nil {
			return
		} else if path == "" {
			fields = append(fields, f)
			return
		}
		step, rest, _ := strings.Cut(path, ".")
		key, isList := strings.CutSuffix(step, "[]")
		child := f.Get(key)
		if !isList {
			descend(child, rest)
			return
		}
		unknown = r.Or(unknown, child.Unseen())
		for _, item := range child.Items() {
			descend(item, rest)
		}
	}
	for _, holder := range holders {
		for _, path := range paths {
			descend(holder, path)
		}
	}
	return r.offer(fields, unknown)
}
