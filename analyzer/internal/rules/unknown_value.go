package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/usage"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/near"
	"github.com/chartvet/chartvet/internal/written"
)

var _ = register(&Rule{
	Name:     "unknown-value",
	Summary:  "The chart reads this key of a configuration on no input.",
	Severity: "warning",
	Text: `Helm takes any key without a word, be it misspelt, at the wrong depth or dropped by the chart. The keys that are checked are those
of ` + "`-f`, `--set`" + `, an environment or a release, and those that a chart gives its subcharts. Only the outermost is reported.

A key is left alone if it only holds an anchor, repeats a default, lies in a map that is printed whole, or is named by a template in another value.
So is one that is read in any of the places to which an alias brings it.
A key in a section that goes into a checksum is reported only if it is one letter off a key that the chart reads.
One that a missing dependency or a degraded file may read is counted in the summary.`,
	Example: Example{
		Values:   "replicaCount: 1\n",
		Given:    "replicaCuont: 3\n",
		Template: "replicas: {{ .Values.replicaCount }}\n",
	},
	isLate: true,
	causes: failsThere,
	check: func(p *Pass) (findings []Finding) {
		all := p.configurations()
		if all == nil && p.knowsAllReads() && p.Loosened != nil {
			p.GiveUp(budget.GivenKey)
		}
		for _, c := range all {
			read := c.usage().ReadPaths()
			for _, path := range c.unknownKeys(func() { p.GiveUp(budget.GivenKey) }) {
				findings = append(findings, c.describeUnknown(path, read))
			}
		}
		return oncePerKey(findings)
	},
})

func (c configuration) unknownKeys(giveUp func()) (paths [][]string) {
	var doubtful [][]string
	unread := c.usage().Unread(c.values)
	isRead := func(path []string) bool {
		return !slices.ContainsFunc(unread, func(key usage.Unread) bool {
			outer := key.Path()
			return !key.MayBeForMissing && len(outer) <= len(path) && slices.Equal(outer, path[:len(outer)])
		})
	}
	for _, key := range unread {
		switch {
		case c.isExcused(key), slices.ContainsFunc(c.copiesOf(key.Path()), isRead):
		case key.MayBeForMissing && c.isUsers:
			giveUp()
		case key.MayBeForMissing:
		case c.isUsers && !key.Needed:
			doubtful = append(doubtful, key.Path())
		default:
			paths = append(paths, key.Path())
		}
	}
	confirmed := c.dispensable(doubtful)
	for range len(doubtful) - len(confirmed) {
		giveUp()
	}
	paths = append(paths, confirmed...)
	for _, slip := range c.slips() {
		if !slices.ContainsFunc(paths, func(path []string) bool { return slices.Equal(path, slip) }) {
			paths = append(paths, slip)
		}
	}
	return paths[:min(len(paths), budget.UnreadKeys)]
}

// slips returns the user's keys that nothing reads by name, and that are a slip of the keys away from one that is read and not given.
// That outweighs a checksum, an anchor, or a doubt about their map.
func (c configuration) slips() (paths [][]string) {
	if !c.isUsers {
		return nil
	}
	for _, key := range c.usage().Unnamed(c.values) {
		path := key.Path()
		isMeant := func(twin *value.Slot) bool {
			if !near.IsSlip(key.Name, twin.Key) {
				return false
			}
			_, isGiven := chart.At(c.values, twin.Path()...)
			return !isGiven && twin.ReadAt.File != nil && !twin.Invented
		}
		if _, declared := c.root().Preset(path); !declared && !key.MayBeForMissing && c.copiesOf(path) == nil && slices.ContainsFunc(key.Parent.Children(), isMeant) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (c configuration) isExcused(key usage.Unread) bool {
	origin := c.origin(key.Path())
	// A parent often gives one set of globals to charts that each read some.
	return origin.HoldsAnchor || origin.Borrowed && !c.isUsers || c.repeatsDefault(key.Path()) || slices.Contains(key.Parent.Schema.Required(), key.Name) ||
		!c.isUsers && slices.Contains(key.Path(), "global")
}

func (c configuration) describeUnknown(path []string, read [][]string) Finding {
	f := c.report(path, Warning, fmt.Sprintf("the chart never reads %s, so it has no effect", written.Dotted(path)), "remove it")
	switch meant := meantPath(path, read); {
	case meant == nil:
	case strings.Contains(path[len(path)-1], "."):
		f.Help = "did you mean " + written.Dotted(meant) + "? In a file, each part of it is a key of its own"
	default:
		f.Help = "did you mean " + written.Dotted(meant) + "?"
		if at := f.At; len(meant) == len(path) && slices.Equal(meant[:len(meant)-1], path[:len(path)-1]) && f.Argument == "" && strings.HasPrefix(at.Text(), path[len(path)-1]) {
			f.proposeUnsafe("Rename it to "+meant[len(meant)-1], replaceRange(at.File, at.Start, at.Start+len(path[len(path)-1]), meant[len(meant)-1]))
		}
	}
	return f
}

// meantPath returns the sibling that is spelt nearly as a key is, or else its namesake one level up or down, or its only namesake.
func meantPath(path []string, read [][]string) []string {
	parent, name := path[:len(path)-1:len(path)-1], path[len(path)-1]
	var siblings []string
	var namesakes [][]string
	for _, other := range read {
		last := other[len(other)-1]
		switch isSibling := slices.Equal(other[:len(other)-1], parent); {
		case written.Dotted(other) == written.Dotted(path), isSibling && plainly(last) == plainly(name):
			return other
		case isSibling:
			siblings = append(siblings, last)
		case last == name:
			namesakes = append(namesakes, other)
		}
	}
	if meant := nearest(name, siblings); meant != "" {
		return append(parent, meant)
	}
	if i := slices.IndexFunc(namesakes, func(other []string) bool { return lacksOneKey(path, other) || lacksOneKey(other, path) }); i >= 0 {
		return namesakes[i]
	}
	if len(namesakes) == 1 {
		return namesakes[0]
	}
	return nil
}
