package oracle

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"text/template"

	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/internal/chart"
)

// TestConformanceOfUnusedValues changes all the keys of a chart that are called unused, and expects the same from Helm:
// with the defaults, with the values of each finding's witness, and with the switches of each top-level key turned on.
func TestConformanceOfUnusedValues(t *testing.T) {
	seen := tally{}
	for _, dir := range corpus(t) {
		input, err := load(dir)
		if err != nil {
			continue
		}
		findings, err := analyze(input)
		check(t, err)
		release, err := input.WholeRelease(nil)
		check(t, err)
		changes, keys := changesOfUnused(release.Root, findings)
		if keys == 0 {
			continue
		}
		seen["keys"] += keys
		for _, values := range valuesToTry(release.Root.Defaults, findings) {
			switch file, compared := changedFile(t, dir, values, chart.Overlay(values, changes)); {
			case file != "":
				t.Errorf("MISS %s: %s changes with %v, given %v", dir, file, changes, values)
			case compared:
				seen["renderings that stay the same"]++
			default:
				seen["skipped: Helm does not render the values"]++
			}
		}
	}
	seen.log(t)
}

// changesOfUnused returns values that give each unused key something else of its type.
func changesOfUnused(c *chart.Chart, findings []analyzer.Finding) (changes map[string]any, keys int) {
	var walk func(key *chart.Key, defaults map[string]any) map[string]any
	walk = func(key *chart.Key, defaults map[string]any) map[string]any {
		changes := map[string]any{}
		for _, below := range key.Below {
			inner, _ := defaults[below.Name].(map[string]any)
			if slices.ContainsFunc(findings, func(f analyzer.Finding) bool {
				line, column := below.At().File.Position(below.At().Start)
				return f.Rule == "unused-value" && f.Location.Line == line && f.Location.Column == column
			}) {
				changes[below.Name], keys = another(defaults[below.Name]), keys+1
			} else if nested := walk(below, inner); len(nested) > 0 {
				changes[below.Name] = nested
			}
		}
		return changes
	}
	changes = walk(c.Keys(), c.Defaults)
	return changes, keys
}

func another(v any) any {
	switch v := v.(type) {
	case bool:
		return !v
	case float64:
		return v + 1
	case []any:
		return append(slices.Clone(v), "changed")
	case map[string]any:
		table := map[string]any{"changed": "changed"}
		for key, inner := range v {
			table[key] = another(inner)
		}
		return table
	}
	return "changed"
}

func valuesToTry(defaults map[string]any, findings []analyzer.Finding) []map[string]any {
	all := []map[string]any{nil}
	for _, f := range findings {
		if f.Witness != nil && f.Witness.Values != nil && !isFailure(f.Rule) {
			all = append(all, f.Witness.Values)
		}
	}
	on := switchedOn(defaults)
	for _, key := range slices.Sorted(maps.Keys(on)) {
		all = append(all, map[string]any{key: on[key]})
	}
	return append(all, on)
}

func switchedOn(defaults map[string]any) map[string]any {
	on := map[string]any{}
	for key, v := range defaults {
		inner, _ := v.(map[string]any)
		if v == false && (strings.HasPrefix(key, "enable") || key == "create") {
			on[key] = true
		} else if nested := switchedOn(inner); len(nested) > 0 {
			on[key] = nested
		}
	}
	return on
}

// changedFile returns a file that other values make a difference to, and that is the same in two runs without them.
func changedFile(t *testing.T, dir string, values, others map[string]any) (file string, compared bool) {
	before, _ := renderValues(t, dir, values)
	after, refusal := renderValues(t, dir, others)
	if before.output == nil || refusal != nil { // the schema may turn a change down
		return "", false
	}
	either := maps.Clone(before.output)
	maps.Copy(either, after.output)
	again := sync.OnceValue(func() outcome {
		again, _ := renderValues(t, dir, values)
		return again
	})
	for _, file := range slices.Sorted(maps.Keys(either)) {
		if before.output[file] != after.output[file] && again().output[file] == before.output[file] {
			return file, true
		}
	}
	return "", true
}

// renderValues runs Helm with one checksum for all of .Values, whatever they hold, since that is no use of a key.
func renderValues(t *testing.T, dir string, values map[string]any) (outcome, error) {
	c, err := loadHelm(dir)
	check(t, err)
	in := on(kube.NewestMinor)
	in.Changes = values
	return render(c, in, template.FuncMap{"sha256sum": func(text string) string {
		var hashed map[string]any
		isAll := yaml.Unmarshal([]byte(text), &hashed) == nil && len(hashed) > 0 && len(c.Values) > 0
		for key, preset := range c.Values {
			_, has := hashed[key]
			v, given := values[key]
			isAll = isAll && (has || preset == nil || given && v == nil) // a null removes a key
		}
		if isAll {
			text = ""
		}
		return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
	}})
}
