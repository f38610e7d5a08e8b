package chart

import (
	"maps"
	"slices"
	"strings"
)

// At returns what lies at a path in a tree of values.
func At(values any, path ...string) (value any, present bool) {
	for _, key := range path {
		table, _ := values.(map[string]any)
		if values, present = table[key]; !present {
			return nil, false
		}
	}
	return values, true
}

// Nest returns the tree that has only a value at a path. It is nil for an empty path and a value that is no map.
func Nest(path []string, v any) map[string]any {
	for _, key := range slices.Backward(path) {
		v = map[string]any{key: v}
	}
	table, _ := v.(map[string]any)
	return table
}

// Overlay returns base with the changes merged in. It alters neither.
func Overlay(base, changes map[string]any) map[string]any {
	merged := map[string]any{}
	maps.Copy(merged, base)
	for key, v := range changes {
		inner, isMap := v.(map[string]any)
		if old, wasMap := merged[key].(map[string]any); isMap && wasMap {
			v = Overlay(old, inner)
		}
		merged[key] = v
	}
	return merged
}

// Edit returns a tree in which change has had its way with a copy of the map at a path, if there is one.
func Edit(values map[string]any, path []string, change func(map[string]any)) map[string]any {
	values = maps.Clone(values)
	if len(path) == 0 {
		change(values)
	} else if inner, ok := values[path[0]].(map[string]any); ok {
		values[path[0]] = Edit(inner, path[1:], change)
	}
	return values
}

// Nulls returns the paths at which values.yaml gives null: for the chart itself, and over a default of a subchart.
func (c *Chart) Nulls() (own, overSubcharts [][]string) {
	var walk func(path []string, table map[string]any)
	walk = func(path []string, table map[string]any) {
		for key, v := range table {
			if inner, ok := v.(map[string]any); ok {
				walk(append(path, key), inner)
			} else if v != nil {
				continue
			} else if here := append(slices.Clone(path), key); c.subchartGives(here) {
				overSubcharts = append(overSubcharts, here)
			} else {
				own = append(own, here)
			}
		}
	}
	walk(nil, c.Defaults)
	slices.SortFunc(overSubcharts, slices.Compare)
	return own, overSubcharts
}

func (c *Chart) subchartGives(path []string) bool {
	return len(path) > 1 && slices.ContainsFunc(c.Subcharts, func(sub *Chart) bool {
		preset, _ := At(sub.Defaults, path[1:]...)
		return sub.Name == path[0] && (preset != nil || sub.subchartGives(path[1:]))
	})
}

// Preset returns the default at a path, from this chart's values.yaml or else from that of a subchart.
func (c *Chart) Preset(path []string) (preset any, present bool) {
	if preset, present = At(c.Defaults, path...); present || len(path) == 0 {
		return preset, present
	}
	if sub := c.Subchart(path[0]); sub != nil {
		return sub.Preset(path[1:])
	}
	return nil, false
}

// Subchart returns the one whose values lie under a key, or nil.
func (c *Chart) Subchart(key string) *Chart {
	if i := slices.IndexFunc(c.Subcharts, func(sub *Chart) bool { return sub.Name == key }); i >= 0 {
		return c.Subcharts[i]
	}
	return nil
}

// Without returns the values without the keys at some paths.
func Without(values map[string]any, paths ...[]string) map[string]any {
	for _, path := range paths {
		values = Edit(values, path[:len(path)-1], func(table map[string]any) { delete(table, path[len(path)-1]) })
	}
	return values
}

// InChart returns the name that Helm gives a file or a folder, without the name of the outermost chart.
func InChart(name string) string {
	_, inside, _ := strings.Cut(name, "/")
	return inside
}
