package upgrade

import (
	"cmp"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/objects"
)

// A pair is a resource in both versions. Either may be nil.
type pair struct {
	old, new *objects.Resource
	// isRenamed is set if they have only their file and their kind in common.
	isRenamed bool
}

func (p pair) either() *objects.Resource { return cmp.Or(p.new, p.old) }

// pairs matches the resources: first by name and file, then by name, and then by file.
func (c *comparison) pairs() (all []pair) {
	isCRD := func(r *objects.Resource) bool { return r.Entry.IsCRD }
	before, after := slices.DeleteFunc(c.old.index.Resources(), isCRD), slices.DeleteFunc(c.new.index.Resources(), isCRD)
	names := map[*objects.Resource][]string{}
	for _, r := range slices.Concat(before, after) {
		names[r] = c.namesOf(r)
	}
	sameFile := func(a, b *objects.Resource) bool { return nameOf(a.Entry) == nameOf(b.Entry) }
	sameName := func(a, b *objects.Resource) bool {
		return slices.ContainsFunc(names[a], func(name string) bool { return slices.Contains(names[b], name) })
	}
	sameUsualName := func(a, b *objects.Resource) bool {
		return names[a] != nil && names[b] != nil && names[a][0] == names[b][0]
	}
	for _, r := range after {
		all = append(all, pair{new: r})
	}
	for _, matches := range []func(a, b *objects.Resource) bool{
		func(a, b *objects.Resource) bool {
			return sameFile(a, b) && (sameUsualName(a, b) || c.code.isUnchanged(b.Entry))
		},
		sameUsualName,
		func(a, b *objects.Resource) bool { return sameFile(a, b) && sameName(a, b) },
		sameFile,
	} {
		for i := range all {
			p := &all[i]
			if k := slices.IndexFunc(before, func(old *objects.Resource) bool { return p.old == nil && old.Kind == p.new.Kind && matches(old, p.new) }); k >= 0 {
				p.old = before[k]
				before = slices.Delete(before, k, k+1)
				p.isRenamed = names[p.old] != nil && names[p.new] != nil && !sameName(p.old, p.new)
			}
		}
	}
	for _, old := range before {
		// The only one of its kind that goes, while only one comes, has moved to another file.
		isNew := func(p pair) bool { return p.old == nil && p.new.Kind == old.Kind }
		i := slices.IndexFunc(all, isNew)
		if i >= 0 && !slices.ContainsFunc(all[i+1:], isNew) && !slices.ContainsFunc(before, func(r *objects.Resource) bool { return r != old && r.Kind == old.Kind }) {
			all[i].old, all[i].isRenamed = old, true
		} else {
			all = append(all, pair{old: old})
		}
	}
	return all
}

// namesOf returns those that a resource can have, first the one that it has with the fewest settings.
func (c *comparison) namesOf(r *objects.Resource) (names []string) {
	c.try(func() {
		a := c.sketch(r.Guard)
		for _, d := range r.Documents() {
			for _, word := range d.Name().Words() {
				if holds, _ := a.Holds(word.Guard); holds {
					names = slices.Insert(names, 0, word.Value)
				} else {
					names = append(names, word.Value)
				}
			}
		}
	})
	return names
}
