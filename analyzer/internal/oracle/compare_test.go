package oracle

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/analyzer/internal/run"
)

// runBoth gives a chart and an input to Helm and to the interpreter.
func runBoth(dir string, in run.Input) (helm, ours outcome, err error) {
	c, err := loadHelm(dir)
	if err != nil {
		return helm, ours, err
	}
	if helm, err = render(c, in, nil); err != nil {
		return helm, ours, err
	}
	input, err := load(dir)
	if err != nil {
		return helm, ours, err
	}
	if ours, err = interpret(input, in); err != nil {
		return helm, ours, err
	}
	return helm, ours, helm.stop.useFilePaths(input)
}

// difference describes the first way in which two outcomes differ, if any.
// Unknown text matches anything in the files for which mayGuess holds, and nothing elsewhere.
func difference(helm, ours outcome, mayGuess func(file string) bool) string {
	if helm.stop != nil || ours.stop != nil {
		if sameStop(helm.stop, ours.stop) {
			return ""
		}
		return fmt.Sprintf("Helm: %v\nours: %v", helm.stop, ours.stop)
	}
	names := slices.Sorted(maps.Keys(helm.output))
	if ourNames := slices.Sorted(maps.Keys(ours.output)); !slices.Equal(names, ourNames) {
		return fmt.Sprintf("Helm renders %v\nwe render %v", names, ourNames)
	}
	for _, name := range names {
		want, got := helm.output[name], ours.output[name]
		if want != got && (!mayGuess(name) || !fits(want, got)) {
			want, got = fromFirstDifference(want, got)
			return fmt.Sprintf("in %s\nHelm: %.300q\nours: %.300q", name, want, strings.ReplaceAll(got, unknown, "<unknown>"))
		}
	}
	return ""
}

func never(string) bool { return false }

func sameStop(helm, ours *stop) bool {
	return helm != nil && ours != nil && helm.class == ours.class && slices.Equal(helm.trace, ours.trace) &&
		strings.Contains(helm.message, ours.message)
}

// fits reports whether the unknown parts of a pattern can be filled in to give the text.
func fits(text, pattern string) bool {
	parts := strings.Split(pattern, unknown)
	text, ok := strings.CutPrefix(text, parts[0])
	if len(parts) == 1 {
		return ok && text == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		var found bool
		_, text, found = strings.Cut(text, part)
		ok = ok && found
	}
	return ok && strings.HasSuffix(text, parts[len(parts)-1])
}

// fromFirstDifference drops the lines that both start with.
func fromFirstDifference(want, got string) (string, string) {
	for {
		wantLine, wantRest, more := strings.Cut(want, "\n")
		gotLine, gotRest, gotMore := strings.Cut(got, "\n")
		if !more || !gotMore || wantLine != gotLine {
			return want, got
		}
		want, got = wantRest, gotRest
	}
}

func TestFits(t *testing.T) {
	for _, row := range []struct {
		text, pattern string
		want          bool
	}{
		{"abc", "abc", true}, {"abc", "ab", false}, {"abc", "a?c", true}, {"ac", "a?c", true}, {"abd", "a?c", false},
		{"xbc", "a?c", false}, {"a", "a?a", false}, {"a1b2b3", "a?b?3", true}, {"a13", "a?b?3", false},
	} {
		if got := fits(row.text, strings.ReplaceAll(row.pattern, "?", unknown)); got != row.want {
			t.Errorf("fits(%q, %q) = %v", row.text, row.pattern, got)
		}
	}
}
