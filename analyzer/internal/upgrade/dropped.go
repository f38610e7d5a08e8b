package upgrade

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/rules"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/usage"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/near"
	"github.com/chartvet/chartvet/internal/written"
)

// unreadByNew returns the keys that users of the old version may have set, and that the new one does not read.
func (c *comparison) unreadByNew(before *run.Subject) []usage.Unread {
	u := usage.Of(c.Space, c.new.Program, c.new.Facts, c.new.Finder.Values)
	if u == nil {
		c.GiveUp(budget.GivenKey)
		return nil
	}
	written := before.Given.Values
	if !before.Given.Exact {
		written = chart.Overlay(before.Program.Release.Root.Defaults, written)
	}
	c.readByNew = u.ReadPaths()
	return slices.DeleteFunc(u.Unread(written), func(key usage.Unread) bool { return key.MayBeForMissing })
}

func (c *comparison) findDropped(unread []usage.Unread) {
	given, reads := c.old.Finder.Given, watched(c.old.Facts)
	for _, key := range unread[:min(len(unread), budget.UnreadKeys)] {
		slot, path := key.Parent.Child(key.Name), key.Path()
		f := rules.Finding{Severity: rules.Warning, Message: "the new version no longer reads " + written.Dotted(path), Help: "go on reading it, or fail with a message if it is set"}
		origin, isGiven := given.Sources.Find(path...)
		if isGiven {
			f.Severity, f.Witness, f.Help = rules.Error, c.confirmGiven(path), "remove it"
		} else {
			f.Witness = c.confirmUnset(slot, slices.DeleteFunc(slices.Clone(reads), func(o *eval.Observation) bool { return o.Slot != slot }))
		}
		if f.Witness == nil {
			continue
		}
		if successor := c.successorOf(path); successor != nil {
			if f.Message += "; it reads " + written.Dotted(successor) + " instead"; isGiven {
				f.Help = "move it to " + written.Dotted(successor)
			}
		}
		c.old.PlaceAt(&f, origin, path)
		f.Relate(slot.ReadAt.Span(), "the old version reads it here")
		c.report(rules.DroppedValue, f)
	}
}

// isLost reports whether the difference between two inputs shows in the old version only.
func (c *comparison) isLost(with, without run.Input) bool {
	with.Skip, without.Skip = nil, nil
	old, current := c.old.works(with), c.new.works(with)
	return old != nil && current != nil && !run.PrintsAlike(old, c.old.Finder.Replay(without)) && run.PrintsAlike(current, c.new.Finder.Replay(without))
}

func (c *comparison) confirmGiven(path []string) *witness.Witness {
	return c.old.Finder.Find(witness.Goal{Guard: c.old.Finder.Searched, Shown: func(r *run.Replay) (int, bool) {
		without := r.Input
		without.Given = chart.Without(c.old.Finder.Given.Values, path)
		return 0, c.isLost(r.Input, without)
	}})
}

// confirmUnset looks for a setting at or below a key that the old version heeds.
func (c *comparison) confirmUnset(slot *value.Slot, reads []*eval.Observation) (w *witness.Witness) {
	if len(reads) == 0 {
		return nil
	}
	sketcher := c.old.Finder.NewSketcher()
	seeds := settingsBelow(sketcher, slot)
	for _, seed := range seeds[:min(len(seeds), budget.TrialsPerPlace)] {
		if w = c.old.Finder.Find(witness.Goal{Guard: reads[0].Guard, Seeds: []value.Setting{seed}, Hasty: true, Shown: func(r *run.Replay) (int, bool) {
			without := r.Input
			without.Changes = chart.Without(without.Changes, slot.Path())
			return 0, c.isLost(r.Input, without)
		}}); w != nil {
			return w
		}
	}
	c.GiveUp(budget.Search)
	return nil
}

// settingsBelow returns some that differ from the defaults, switches first.
func settingsBelow(sketcher *witness.Sketcher, slot *value.Slot) (all []value.Setting) {
	if on, isSwitch := slot.Default.(bool); isSwitch {
		return []value.Setting{{Slot: slot, Value: !on}}
	}
	for _, child := range slot.Children() {
		if child.ReadAt.File != nil && child.Key == "enabled" {
			all = append(settingsBelow(sketcher, child), all...)
		} else if child.ReadAt.File != nil && !child.Invented {
			all = append(all, settingsBelow(sketcher, child)...)
		}
	}
	for _, setting := range sketcher.Samples(slot) {
		if n, isNumber := slot.Default.(float64); isNumber {
			setting.Value = n + 1
		} else if text, _ := slot.Default.(string); text != "" && setting.Value == text {
			setting.Value = value.SampleText
		}
		all = append(all, setting)
	}
	return all
}

// successorOf returns the key that only the new version has, and that stands for a dropped one. It is nil unless one is likelier than all others.
func (c *comparison) successorOf(path []string) (best []string) {
	parent, name, bestScore := path[:len(path)-1], path[len(path)-1], 1
	preset, _ := c.old.root.Preset(path)
	for _, other := range c.readByNew {
		if _, wasThere := c.old.root.Preset(other); wasThere {
			continue
		}
		otherParent, last, score := other[:len(other)-1], other[len(other)-1], 0
		switch {
		case slices.Equal(parent, otherParent) && near.Name(name, []string{last}) != "": // respelt
			score += 3
		case last == name && (isWithin(parent, otherParent) || isWithin(otherParent, parent)): // moved up or down
			score += 2
		case strings.EqualFold(strings.Join(path, ""), strings.Join(other, "")): // imageTag and image.tag
			score += 3
		}
		if now, _ := c.new.root.Preset(other); value.IsTrue(preset) && preset != true && value.Hash(now) == value.Hash(preset) {
			score += 2
		}
		for _, word := range near.Words(written.Dotted(path)) {
			if score > 0 && slices.Contains(near.Words(written.Dotted(other)), word) {
				score++
			}
		}
		if score > bestScore {
			best, bestScore = other, score
		} else if score == bestScore && !slices.Equal(best, other) {
			best = nil
		}
	}
	return best
}

func isWithin(keys, others []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(others, key) })
}

// Brief returns a plain value as JSON on one line, cut if that is long. It is empty for nil.
func Brief(v any) string {
	const limit = 80
	if v == nil {
		return ""
	}
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return fmt.Sprint(v)
	}
	return runewidth.Truncate(strings.TrimSpace(b.String()), limit, "…")
}
