package rules

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/given"
	"github.com/chartvet/chartvet/internal/source"
)

// A configuration is values that somebody gives a chart: its user, or a chart that depends on it.
type configuration struct {
	// Pass is one in which nothing that the user gives is held fixed.
	*Pass
	values  map[string]any
	isUsers bool
	// written has the paths that each of the user's keys gives.
	written map[source.Span][][]string
}

// configurations returns none if it cannot be told what the chart reads.
func (p *Pass) configurations() (all []configuration) {
	if !p.knowsAllReads() {
		return nil
	}
	forSubcharts := maps.Clone(p.root().Defaults)
	maps.DeleteFunc(forSubcharts, func(key string, _ any) bool { return !p.isForSubchart(key) })
	if p.Loosened != nil {
		p = p.Loosened()
		written := map[source.Span][][]string{}
		for _, key := range p.Finder.Given.Sources.Keys() {
			if key.Wins {
				written[key.Key] = append(written[key.Key], key.Path)
			}
		}
		all = append(all, configuration{p, withEveryKey(p.Finder.Given.Sources), true, written})
	}
	if len(forSubcharts) > 0 && !p.root().ThirdParty {
		all = append(all, configuration{p, forSubcharts, false, nil})
	}
	if all == nil || p.usage() == nil {
		return nil
	}
	return all
}

func (p *Pass) isForSubchart(key string) bool { return p.root().Subchart(key) != nil }

// withEveryKey returns the given values, with null for a key whose value is yet to be filled in.
func withEveryKey(sources given.Stack) map[string]any {
	values := sources.Values()
	for _, key := range sources.Keys() {
		if _, present := chart.At(values, key.Path...); !present && key.Wins && sources.IsUnknown(key.Path...) {
			values = chart.Overlay(values, chart.Nest(key.Path, nil))
		}
	}
	return values
}

func (c configuration) origin(path []string) given.Origin {
	if c.isUsers {
		origin, _ := c.Finder.Given.Sources.Find(path...)
		return origin
	}
	key := c.keys().Find(path...)
	if key == nil { // an alias brings it here
		return given.Origin{Borrowed: true}
	}
	return given.Origin{Key: key.At(), Value: key.Written().Span(), Node: key.Written().Node, HoldsAnchor: key.Shared}
}

// report returns a finding that stands on a key.
func (c configuration) report(path []string, severity Severity, message, help string) Finding {
	f := Finding{Severity: severity, Message: message, Help: help}
	c.PlaceAt(&f, c.origin(path), path)
	return f
}

// PlaceAt makes a finding stand where a value is given. An argument has no line, so there the key's default stands in, or else Chart.yaml.
func (p *Pass) PlaceAt(f *Finding, origin given.Origin, path []string) {
	if origin.Argument != "" {
		f.Argument, f.Message = origin.Argument, origin.Argument+": "+f.Message
	}
	switch key, v := origin.Key, origin.Value; {
	case key.File != nil && v.File == key.File && v.Line() == key.Line() && v.End > key.End:
		f.At = source.Span{File: key.File, Start: key.Start, End: v.End}
	case key.File != nil:
		f.At = key
	case v.File != nil:
		f.At = v
	case f.At.File == nil:
		if f.At = p.keys().Find(path...).At(); f.At.File == nil {
			f.At = p.root().Manifest.Line(1)
		}
	}
}

// each visits the keys that are read, outer ones first. Where visit returns false, it leaves out those below.
func (c configuration) each(visit func(slot *value.Slot, v any) bool) {
	var walk func(*value.Slot, any)
	walk = func(parent *value.Slot, written any) {
		table, _ := written.(map[string]any)
		for _, slot := range parent.Children() {
			if v, present := table[slot.Key]; present && !slot.Foreign && !c.Finder.Given.Sources.IsUnknown(slot.Path()...) && visit(slot, v) {
				walk(slot, v)
			}
		}
	}
	walk(c.Finder.Values, c.values)
}

// repeatsDefault reports whether a user's value changes nothing about the defaults. Many start with a copy of values.yaml.
func (c configuration) repeatsDefault(path []string) bool {
	v, _ := chart.At(c.values, path...)
	preset, present := c.root().Preset(path)
	table, _ := v.(map[string]any)
	for key := range table {
		if !c.repeatsDefault(append(slices.Clip(path), key)) {
			return false
		}
	}
	return c.isUsers && present && (len(table) > 0 || value.Hash(v) == value.Hash(preset))
}

// replay runs the chart with the given values, after a change to them.
func (c configuration) replay(change func(*run.Input)) *run.Replay {
	in := c.Finder.AnyInput(c.Helms[len(c.Helms)-1]).Replay.Input
	change(&in)
	return c.Finder.Replay(in)
}

// matters reports whether a change to the given values shows in the output.
func (c configuration) matters(change func(*run.Input)) bool {
	return !run.PrintsAlike(c.replay(func(*run.Input) {}), c.replay(change))
}

// copiesOf returns the other paths that have a user's key from the same line, through an alias or a merge key.
func (c configuration) copiesOf(path []string) (copies [][]string) {
	if at := c.origin(path).Key; c.isUsers && at.File != nil {
		for _, other := range c.written[at] {
			if !slices.Equal(other, path) {
				copies = append(copies, other)
			}
		}
	}
	return copies
}

// failsThere reports whether an error stands on the key of a finding.
func failsThere(f, earlier Finding) bool {
	return earlier.Severity == Error && earlier.At == f.At && earlier.Argument == f.Argument
}

// oncePerKey keeps one finding for a key that aliases bring to several places.
func oncePerKey(findings []Finding) (kept []Finding) {
	seen := map[source.Span]bool{}
	for _, f := range findings {
		if f.Argument != "" || !seen[f.At] {
			kept, seen[f.At] = append(kept, f), f.Argument == ""
		}
	}
	return kept
}

// dispensable returns those of some of the user's keys without which the output stays the same.
func (c configuration) dispensable(paths [][]string) [][]string {
	removed := slices.Clone(paths)
	for _, path := range paths {
		removed = append(removed, c.copiesOf(path)...)
	}
	if len(paths) == 0 || !c.matters(func(in *run.Input) { in.Given = chart.Without(c.Finder.Given.Values, removed...) }) {
		return paths
	}
	if len(paths) == 1 {
		return nil
	}
	return slices.Concat(c.dispensable(paths[:len(paths)/2]), c.dispensable(paths[len(paths)/2:]))
}
