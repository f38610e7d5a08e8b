package main

import (
	"slices"
	"strings"
)

// traits are what the source declares about a field beside its type.
type traits struct {
	required bool
	list     bool
	enum     bool     // members are the only values
	members  []string // the constants of the field's type, or of its items'
	keys     []string // of a list
	fallback string   // the server's default
	scope    string   // on the metadata of a kind
}

// joinTraits returns traits that refuse only what those of every release refuse. Markers are younger than most of
// what they describe, so one release's +enum or +default counts for all.
func joinTraits(all []traits) traits {
	joined := all[len(all)-1]
	joined.members, joined.keys = nil, nil
	for _, t := range all {
		joined.required = joined.required && t.required
		joined.enum = joined.enum || t.enum
		joined.members = append(joined.members, t.members...)
		joined.keys = append(joined.keys, t.keys...)
	}
	if slices.ContainsFunc(all, func(t traits) bool { return t.keys == nil }) {
		joined.keys = nil
	}
	joined.members = slices.DeleteFunc(sortedSet(joined.members), func(member string) bool { return member == "" })
	joined.keys = sortedSet(joined.keys)
	return joined
}

func sortedSet(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// cells spells the traits of a field as the table of markers does.
func (t traits) cells(name string) []string {
	var cells []string
	if t.required {
		cells = append(cells, name+":required")
	}
	if t.enum && len(t.members) > 0 {
		path := name
		if t.list {
			path += "[]"
		}
		cells = append(cells, path+":enum="+strings.Join(t.members, "|"))
	}
	if len(t.keys) > 0 {
		cells = append(cells, name+":keys="+strings.Join(t.keys, "|"))
	}
	if t.fallback != "" {
		cells = append(cells, name+":default="+t.fallback)
	}
	if t.scope != "" {
		cells = append(cells, name+":"+t.scope)
	}
	return cells
}
