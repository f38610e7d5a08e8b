package main

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// A history holds the type that something has in each release, or "" where it is absent.
type history []string

// span returns the first and the last release that has a type.
func (h history) span() (first, last int) {
	first = slices.IndexFunc(h, func(t string) bool { return t != "" })
	last = len(h) - 1
	for h[last] == "" {
		last--
	}
	return first, last
}

// distinct returns the types that occur, sorted.
func (h history) distinct() []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(h))), func(t string) bool { return t == "" })
}

// elements returns the history of the elements, if every type is a collection with the prefix.
func (h history) elements(prefix string) (history, bool) {
	elements := make(history, len(h))
	for i, t := range h {
		var ok bool
		if elements[i], ok = strings.CutPrefix(t, prefix); !ok && t != "" {
			return nil, false
		}
	}
	return elements, true
}

// A merger folds the releases into one row for each struct.
type merger struct {
	releases   []release
	firstMinor int
	rows       map[string]string
	markerRows map[string]string
	names      map[string]string // a struct's history, joined -> its row
}

// tables returns the texts of the table of fields and of the table of markers.
func tables(releases []release, firstMinor int) (structs, markers string) {
	m := merger{releases, firstMinor, map[string]string{}, map[string]string{}, map[string]string{}}
	kinds := map[string]bool{}
	for _, r := range releases {
		for name := range r {
			if _, ok := kube.Lookup(split(name)); ok {
				kinds[name] = true
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		m.merge(history{kind})
	}
	return sortedRows(m.rows), sortedRows(m.markerRows)
}

// sortedRows lays out a table for binary search.
func sortedRows(rows map[string]string) string {
	var text strings.Builder
	text.WriteString(header)
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		text.WriteString(name + "\t" + rows[name] + "\n")
	}
	return text.String()
}

// merge returns one type that takes what any type of the history takes.
func (m *merger) merge(h history) string {
	for _, prefix := range []string{"[]", "{}"} {
		if elements, ok := h.elements(prefix); ok {
			return prefix + m.merge(elements)
		}
	}
	types := h.distinct()
	allStructs := !slices.ContainsFunc(types, func(t string) bool { return !isStruct(t) })
	switch {
	case allStructs && len(types) == 1:
		return m.addRow(types[0], m.wholeLife(types[0]))
	case allStructs:
		// Go types get renamed and split while their JSON stays, so such a field gets a row of its own.
		_, last := h.span()
		return m.addRow(m.unusedVariant(h[last]), h)
	case len(types) == 1:
		return types[0]
	case slices.Equal(types, []string{"int32", "int64"}):
		return "int64"
	}
	return "any"
}

func (m *merger) wholeLife(name string) history {
	h := make(history, len(m.releases))
	for i, r := range m.releases {
		if r[name] != nil {
			h[i] = name
		}
	}
	return h
}

func (m *merger) unusedVariant(name string) string {
	for n := 1; ; n++ {
		variant := name + "~" + strconv.Itoa(n)
		if _, used := m.rows[variant]; !used {
			return variant
		}
	}
}

// addRow returns the name of the row for a struct's history: the given one, unless that history has a row already.
func (m *merger) addRow(name string, h history) string {
	key := strings.Join(h, " ")
	if known, ok := m.names[key]; ok {
		return known
	}
	m.names[key], m.rows[name] = name, "" // first, as a struct may reach itself
	fields := map[string]history{}
	for i, r := range m.releases {
		for field, f := range r[h[i]] {
			if fields[field] == nil {
				fields[field] = make(history, len(h))
			}
			fields[field][i] = f.spelling
		}
	}
	apiVersion, _ := split(name)
	var cells, markerCells []string
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		cells = append(cells, field+":"+relativeTo(apiVersion, m.merge(fields[field]))+m.bounds(fields[field], h))
		markerCells = append(markerCells, m.lenientTraits(h, field).cells(field)...)
	}
	if markerCells != nil {
		m.markerRows[name] = strings.Join(markerCells, " ")
	}
	m.rows[name] = strings.Join(cells, " ")
	return name
}

// lenientTraits returns what holds for a field in each release of its struct.
func (m *merger) lenientTraits(owner history, name string) traits {
	var all []traits
	lacking := false
	for i, r := range m.releases {
		if f, ok := r[owner[i]][name]; ok {
			all = append(all, f.traits)
		} else if owner[i] != "" {
			lacking = true
		}
	}
	joined := joinTraits(all)
	joined.required = joined.required && !lacking
	return joined
}

// bounds spells the minors of a field, leaving out those that it shares with its struct.
func (m *merger) bounds(field, owner history) string {
	first, last := field.span()
	ownerFirst, ownerLast := owner.span()
	if first == ownerFirst && last == ownerLast {
		return ""
	}
	minor := func(release, shared int) string {
		if release == shared {
			return ""
		}
		return strconv.Itoa(m.firstMinor + release)
	}
	return fmt.Sprintf(":%s-%s", minor(first, ownerFirst), minor(last, ownerLast))
}

func relativeTo(apiVersion, t string) string {
	element := strings.TrimLeft(t, "[]{}")
	return strings.TrimSuffix(t, element) + strings.TrimPrefix(element, apiVersion+".")
}

func isStruct(t string) bool { return strings.Contains(t, ".") && !strings.ContainsAny(t, "[{") }

func split(name string) (apiVersion, goName string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:dot], name[dot+1:]
}
