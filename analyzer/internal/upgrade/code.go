package upgrade

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// code says which files run the very same code in both versions. They need no comparing, whatever in them is not modelled.
type code struct {
	edited map[string]bool // by nameOf
	// isAllSuspect is set if an edit may reach any file.
	isAllSuspect bool
}

func (c code) isUnchanged(entry *eval.Definition) bool {
	return !c.isAllSuspect && !c.edited[nameOf(entry)]
}

// nameOf returns a name that a definition keeps if its chart is renamed.
func nameOf(d *eval.Definition) string {
	if d.IsHelper() {
		return d.Name
	}
	return chart.InChart(d.Name)
}

func compareCode(before, after *side) code {
	c := code{edited: map[string]bool{}, isAllSuspect: switchesOf(before.root) != switchesOf(after.root)}
	old, current := definitionsOf(before), definitionsOf(after)
	sameFiles := map[*chart.Chart]bool{}
	for name, d := range current {
		twin := old[name]
		if twin == nil || twin.File.Text != d.File.Text && (d.IsCRD || twin.Body.String() != d.Body.String()) {
			c.edited[name] = true
			continue
		}
		if _, known := sameFiles[d.Chart]; !known {
			sameFiles[d.Chart] = maps.EqualFunc(d.Chart.Files, twin.Chart.Files, bytes.Equal) && before.root.Name == after.root.Name
		}
		c.edited[name] = !sameFiles[d.Chart] && (strings.Contains(d.File.Text, ".Files") || before.root.Name != after.root.Name)
	}
	for name := range old {
		c.edited[name] = c.edited[name] || current[name] == nil
	}
	for _, s := range []*side{before, after} {
		c.spreadToCallers(s)
	}
	for _, s := range []*side{before, after} {
		for _, output := range s.Facts.Outputs {
			c.isAllSuspect = c.isAllSuspect || output.Writes != bdd.False && (c.edited[nameOf(output.Entry)] || s.reads[output.Entry] != nil)
		}
	}
	return c
}

func definitionsOf(s *side) map[string]*eval.Definition {
	all := map[string]*eval.Definition{}
	for _, d := range slices.Concat(slices.Collect(maps.Values(s.Program.Definitions)), s.Program.Entries) {
		all[nameOf(d)] = d
	}
	for _, file := range s.index {
		all[nameOf(file.Entry)] = file.Entry
	}
	return all
}

// switchesOf returns what turns the subcharts on and off.
func switchesOf(root *chart.Chart) (all string) {
	root.Walk(func(c *chart.Chart, path []string) {
		all += strings.Join(slices.Concat(path, c.Conditions, c.Tags), " ") + "\n"
	})
	return all
}

func (c *code) spreadToCallers(s *side) {
	holders, known := map[parse.Node]*eval.Definition{}, map[*source.File]bool{}
	holderOf := func(site source.Site) *eval.Definition {
		if !known[site.File] {
			known[site.File] = true
			for _, d := range s.Program.Definitions {
				if d.File == site.File {
					source.Inspect(d.Body, func(n parse.Node) { holders[n] = d })
				}
			}
		}
		return holders[site.Node]
	}
	for again := true; again; {
		again = false
		for callee, sites := range s.Facts.CallSites {
			for _, site := range sites {
				if !c.edited[nameOf(callee)] {
					break
				}
				if holder := holderOf(site); holder == nil { // text given to tpl
					c.isAllSuspect = true
				} else if !c.edited[nameOf(holder)] {
					c.edited[nameOf(holder)], again = true, true
				}
			}
		}
	}
	// The calls of a degraded file are not all known.
	for _, d := range s.Facts.Degraded {
		c.edited[nameOf(d)] = slices.Contains(slices.Collect(maps.Values(c.edited)), true)
	}
}
