package oracle

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/internal/chart"
)

const generatedDefaults = "a: true\nb: false\nmode: x\ncount: 1\nitems: []\n" + mapDefaults

// A point is one input of a generated chart.
type point struct {
	run.Input
	// reasonable is set if a failure on it must be reported. The other points only test proofs.
	reasonable bool
}

// An option is a value other than the default.
type option struct {
	value any
	// testedBy is what a chart must hold for a reasonable user to give the value.
	testedBy string
}

const byNobody = "no chart holds this"

var options = map[string][]option{
	"a":     {{value: false}},
	"b":     {{value: true}},
	"mode":  {{"y", `$.Values.mode "y"`}, {"z", `$.Values.mode "z"`}, {"other", byNobody}},
	"count": {{value: int64(1)}, {2.0, "(int $.Values.count) 2"}, {3.0, "(gt (int $.Values.count) 2"}},
	"opt":   {{value: map[string]any{"port": 80.0}}},
	"items": {{value: []any{"q"}}, {[]any{"p", "q"}, byNobody}},
	"right": {{map[string]any{"p": map[string]any{"k": "", "r": map[string]any{"k": "z"}}, "q": map[string]any{"k": "y"}}, byNobody}},
}

// points returns every combination of the inputs that a program mentions.
func (p program) points() []point {
	text := p.String()
	all := []point{{on(30), true}}
	if strings.Contains(text, "Capabilities.") {
		all = append(all, point{on(22), true}, point{on(18), true})
	}
	for _, key := range slices.Sorted(maps.Keys(options)) {
		if !strings.Contains(text, ".Values."+key) && !strings.Contains(text, `hasKey $.Values "`+key) {
			continue
		}
		for _, base := range all {
			for _, o := range options[key] {
				next := point{base.Input, base.reasonable && strings.Contains(text, o.testedBy)}
				next.Changes = chart.Overlay(base.Changes, map[string]any{key: o.value})
				all = append(all, next)
			}
		}
	}
	return all
}
