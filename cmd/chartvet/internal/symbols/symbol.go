package symbols

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// A symbol is something that has fields: a key of the values, which gains those that are read, or a record, whose fields are fixed.
type symbol struct {
	record map[string]meanings // nil for a key

	parent *symbol
	name   string
	fields map[string]*symbol
	// global is, for the values of a subchart, the root chart's key of that name.
	global *symbol
	// passed lists where it is named on the way to a key below it, and taken where a path ends with it.
	passed, taken []source.Span
	// whole is set if it is printed or handed to a function with all that lies below it.
	whole bool
}

// meanings are what an expression may stand for. There are none if that is not known.
type meanings []*symbol

// maxMeanings keeps a chain of merges and defaults from growing without end.
const maxMeanings = 16

func union(all ...meanings) (joined meanings) {
	for _, some := range all {
		for _, s := range some {
			if len(joined) < maxMeanings && !slices.Contains(joined, s) {
				joined = append(joined, s)
			}
		}
	}
	return joined
}

func (m meanings) field(name string) (all meanings) {
	for _, s := range m {
		switch {
		case s.record != nil && name == Item:
			for _, name := range slices.Sorted(maps.Keys(s.record)) {
				all = union(all, s.record[name])
			}
		case s.record != nil:
			all = union(all, s.record[name])
		case s.global != nil && name == "global":
			all = union(all, meanings{s.global, s.key(name)})
		default:
			all = union(all, meanings{s.key(name)})
		}
	}
	return all
}

func (s *symbol) key(name string) *symbol {
	if s.fields[name] == nil {
		if s.fields == nil {
			s.fields = map[string]*symbol{}
		}
		s.fields[name] = &symbol{parent: s, name: name}
	}
	return s.fields[name]
}

// path is empty for a record, and for the root chart's .Values.
func (s *symbol) path() (keys []string) {
	for ; s.parent != nil; s = s.parent {
		keys = append(keys, s.name)
	}
	slices.Reverse(keys)
	return keys
}

// recordOf returns one symbol for equal fields, so that a helper is walked once for equal arguments.
func (w *walker) recordOf(fields map[string]meanings) meanings {
	var identity strings.Builder
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		fmt.Fprintf(&identity, "%q", name)
		for _, s := range fields[name] {
			fmt.Fprintf(&identity, "%p", s)
		}
	}
	if w.records[identity.String()] == nil {
		w.records[identity.String()] = &symbol{record: fields}
	}
	return meanings{w.records[identity.String()]}
}

// builtIn returns one of Helm's objects, of which only the names of the fields matter.
func builtIn(names string) meanings {
	fields := map[string]meanings{}
	for name := range strings.FieldsSeq(names) {
		fields[name] = nil
	}
	return meanings{{record: fields}}
}

var sharedObjects = map[string]meanings{
	"Release":  builtIn("Name Namespace Revision Service IsInstall IsUpgrade"),
	"Template": builtIn("Name BasePath"),
	"Files":    builtIn("Get GetBytes Glob Lines AsConfig AsSecrets"),
	"Capabilities": {{record: map[string]meanings{
		"APIVersions": builtIn("Has"),
		"KubeVersion": builtIn("Version Major Minor GitVersion"),
		"HelmVersion": builtIn("Version GitCommit GitTreeState GoVersion"),
	}}},
}

// rootOf returns the dot that Helm gives a chart's files. It visits those, and then the files of the subcharts.
func (w *walker) rootOf(c *chart.Chart, values *symbol, visit func(t *source.Template, root *symbol)) *symbol {
	root, subcharts := &symbol{record: maps.Clone(sharedObjects)}, map[string]meanings{}
	root.record["Values"], root.record["Subcharts"] = meanings{values}, meanings{{record: subcharts}}
	root.record["Chart"] = builtIn(strings.Join(slices.Collect(maps.Keys(c.Metadata)), " "))
	for _, t := range c.Templates {
		visit(t.Template, root)
	}
	for _, sub := range c.Subcharts {
		below := values.key(sub.Name)
		below.global = w.values.key("global")
		subcharts[sub.Name] = meanings{w.rootOf(sub, below, visit)}
	}
	return root
}
