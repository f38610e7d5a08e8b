package upgrade

import (
	"maps"
	"reflect"
	"regexp"
	"slices"

	"github.com/chartvet/chartvet/internal/written"
)

// A Difference is a place at which two plain trees differ. Nil stands for what is not there.
type Difference struct {
	Path     []string
	Old, New any
}

// Name returns the path as in spec.containers[0].image.
func (d Difference) Name() string { return written.Dotted(d.Path) }

// differences returns the outermost ones. With inLists, it looks into lists, and pairs their items by name if they all have one.
func differences(path []string, before, after any, inLists bool) (all []Difference) {
	path = slices.Clip(path)
	oldTable, wasMap := before.(map[string]any)
	newTable, isMap := after.(map[string]any)
	oldList, wasList := before.([]any)
	newList, isList := after.([]any)
	switch {
	case wasMap && isMap:
		keys := slices.Concat(slices.Collect(maps.Keys(oldTable)), slices.Collect(maps.Keys(newTable)))
		for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
			all = append(all, differences(append(path, key), oldTable[key], newTable[key], inLists)...)
		}
	case reflect.DeepEqual(before, after):
	case wasList && isList && inLists:
		if all = differencesOfItems(path, oldList, newList); all == nil && len(oldList) != len(newList) { // by items that are null
			all = []Difference{{path, before, after}}
		}
	default:
		all = []Difference{{path, before, after}}
	}
	return all
}

func differencesOfItems(path []string, before, after []any) (all []Difference) {
	if len(before) == len(after) {
		for i := range after {
			all = append(all, differences(append(path, written.ItemName(i)), before[i], after[i], true)...)
		}
		return all
	}
	left := slices.Clone(before)
	for i, item := range after {
		var twin any
		if k := slices.IndexFunc(left, func(old any) bool {
			return reflect.DeepEqual(old, item) || at(old, "name") != nil && reflect.DeepEqual(at(old, "name"), at(item, "name"))
		}); k >= 0 {
			twin, left[k] = left[k], nil
		}
		all = append(all, differences(append(path, written.ItemName(i)), twin, item, true)...)
	}
	for i, item := range left {
		if item != nil {
			all = append(all, Difference{append(path, written.ItemName(i)), item, nil})
		}
	}
	return all
}

// itemAt follows a path that may lead through lists.
func itemAt(tree any, path []string) any {
	for _, key := range path {
		items, _ := tree.([]any)
		tree = at(tree, key)
		for i, item := range items {
			if key == written.ItemName(i) {
				tree = item
			}
		}
	}
	return tree
}

var stampKey = regexp.MustCompile(`^(helm\.sh/chart|app\.kubernetes\.io/version|chart|version)$|(?i)checksum|hash$`)

// isStamp reports whether it is a version label or a checksum that gets another value.
func (d Difference) isStamp() bool {
	last := len(d.Path) - 1
	return last > 0 && d.Old != nil && d.New != nil && (d.Path[last-1] == "labels" || d.Path[last-1] == "annotations") && stampKey.MatchString(d.Path[last])
}
