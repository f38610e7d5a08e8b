package given

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/written"
)

// An Origin is where a value was given.
type Origin struct {
	// Key and Value are nowhere for an argument on the command line. Value ends with its first line.
	Key, Value source.Span
	// Argument is like "--set a.b=1", with secrets masked. It is set for a parameter of a release too.
	Argument string
	// Node is the value as it was typed, and never an alias. It is nil for an argument.
	Node *yaml.Node
	// HoldsAnchor is set if the value, or one below it, defines an anchor that an alias uses.
	HoldsAnchor bool
	// Borrowed is set if an alias or a merge key brings the key here. The spans are then those below the anchor.
	Borrowed bool
	// IsSecret is set if the value lies under a key that looks secret.
	IsSecret bool
}

// A Key is one place where a layer gives a key of a map.
type Key struct {
	Path []string
	Origin
	// Wins is set if no later key gives the same path, or replaces what holds it.
	Wins bool
	// Repeats is the earlier key of the same name that is written in the same mapping. It may be nowhere.
	Repeats source.Span
}

// Find returns the origin of the value that wins at a path. For a map, that is the last layer that adds to it.
func (s Stack) Find(path ...string) (Origin, bool) {
	for _, l := range slices.Backward(s.layers) {
		if origin, found, replaced := l.find(path); found || replaced {
			origin.IsSecret = found && isSecret(s.values, path)
			return origin, found
		}
	}
	return Origin{}, false
}

// find says where the layer gives a path, or else whether it replaces what earlier layers gave there.
func (l *Layer) find(path []string) (_ Origin, found, replaced bool) {
	if len(path) == 0 {
		return Origin{}, false, false
	}
	if l.flag != "" {
		v, steps := at(l.values, path)
		_, isList := v.([]any)
		// An argument that sets one item of a list leaves the others as they are.
		if isList && steps < len(path) || v == nil && steps > 0 && strings.HasPrefix(path[steps-1], "[") {
			return Origin{}, false, false
		}
		if steps < len(path) {
			return Origin{}, false, !isMap(v)
		}
		return l.argumentOrigin(), true, false
	}
	for _, v := range slices.Backward(l.documents) {
		for i, name := range path {
			replaced = replaced || i > 0 && !v.Is(yaml.MappingNode)
			if v = v.Get(name); v.Node == nil {
				break
			}
		}
		if v.Node != nil {
			return originOf(v), true, false
		}
		if replaced {
			break
		}
	}
	return Origin{}, false, replaced
}

func originOf(v written.Value) Origin {
	return Origin{Key: v.KeySpan(), Value: v.Span(), Node: v.Node, HoldsAnchor: v.HoldsAnchor(), Borrowed: v.Borrowed}
}

func (l *Layer) argumentOrigin() Origin {
	return Origin{Key: l.key.Span(), Value: l.value.Span(), Argument: string(l.flag) + " " + l.maskedArgument()}
}

// Keys returns every key of every layer, earlier layers and outer keys first. It does not enter lists, which are given whole.
// The list must not be changed.
func (s Stack) Keys() []Key {
	if s.keys == nil {
		return nil
	}
	return s.keys()
}

func keysOf(layers []*Layer) []Key {
	var list keyList
	standing := &standingKey{}
	for _, l := range layers {
		for _, document := range l.documents {
			list.addWritten(l, nil, document, standing)
		}
		if l.flag != "" {
			list.addArgument(l, l.argumentOrigin(), nil, l.values, standing)
		}
	}
	list.markWinners(standing)
	return list
}

type keyList []Key

// A standingKey is the index of the last key with some path, and those that it has not replaced below it.
type standingKey struct {
	index int
	below map[string]*standingKey
}

func (list *keyList) add(l *Layer, k Key, outer *standingKey, merges bool) *standingKey {
	name := k.Path[len(k.Path)-1]
	if outer.below == nil {
		outer.below = map[string]*standingKey{}
	}
	if outer.below[name] == nil || !merges {
		outer.below[name] = &standingKey{}
	}
	k.IsSecret = isSecret(l.values, k.Path)
	outer.below[name].index, *list = len(*list), append(*list, k)
	return outer.below[name]
}

func (list *keyList) addWritten(l *Layer, path []string, mapping written.Value, outer *standingKey) {
	earlier := map[string]written.Value{}
	for _, entry := range mapping.Entries() {
		if l.placeholder != nil && l.placeholder.MatchString(entry.Name) {
			continue
		}
		k := Key{Path: below(path, entry.Name), Origin: originOf(entry)}
		twin, repeated := earlier[entry.Name]
		if repeated && !twin.Borrowed && !entry.Borrowed {
			k.Repeats = twin.KeySpan()
		}
		earlier[entry.Name] = entry
		list.addWritten(l, k.Path, entry, list.add(l, k, outer, entry.Is(yaml.MappingNode) && !repeated))
	}
}

func (list *keyList) addArgument(l *Layer, origin Origin, path []string, tree any, outer *standingKey) {
	if !isMap(tree) {
		return
	}
	for name, v := range children(tree) {
		k := Key{Path: below(path, name), Origin: origin}
		list.addArgument(l, origin, k.Path, v, list.add(l, k, outer, isMap(v)))
	}
}

func (list *keyList) markWinners(outer *standingKey) {
	for _, k := range outer.below {
		(*list)[k.index].Wins = true
		list.markWinners(k)
	}
}
