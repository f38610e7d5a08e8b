package directive

import (
	"strings"
	"testing"

	"github.com/chartvet/chartvet/internal/source"
)

func TestTooManyDirectives(t *testing.T) {
	const count = 2 * maxDirectives
	all := InTemplate(&source.File{Text: strings.Repeat("{{/* chartvet:ignore a why */}}\n", count) + "x"})
	if len(all) != maxDirectives+1 || !all[maxDirectives-1].Covers(count+1) || !strings.Contains(all[maxDirectives].Problem, "past the limit") {
		t.Errorf("got %d, ending in %s", len(all), describe(all[len(all)-2:]))
	}
}

func TestTooManyRules(t *testing.T) {
	var rules []string
	for i := range maxRules + 1 {
		rules = append(rules, strings.Repeat("a", i+1))
	}
	got := describe(InYAML(&source.File{Text: "# chartvet:ignore " + strings.Join(rules, ",") + " why\na: 1"}))
	if got != "it names more than the limit of 50 rules" {
		t.Errorf("got %s", got)
	}
}
