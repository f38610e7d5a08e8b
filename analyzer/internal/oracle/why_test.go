package oracle

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/parser"
)

// TestConformanceOfWhy asks about every resource, and renders both the given inputs and the change with Helm.
func TestConformanceOfWhy(t *testing.T) {
	seen := tally{}
	for _, dir := range corpus(t) {
		input, err := load(dir)
		if err != nil {
			continue
		}
		a, err := analyzer.New(analyzer.Options{})
		check(t, err)
		support, err := a.Versions(input)
		if err != nil {
			seen["skipped charts: a library, or it does not parse"]++
			continue
		}
		kinds := map[string]bool{}
		for _, r := range support.Resources {
			kinds[r.Kind] = true
		}
		w := whyTrial{t, dir, helmNames(t, input), seen, map[string]outcome{}}
		for _, kind := range slices.Sorted(maps.Keys(kinds)) {
			explanation, err := a.Why(input, kind)
			if err != nil {
				t.Logf("MISS %s %s: %v", dir, kind, err)
				seen[disagree]++
			}
			for _, answer := range explanation.Targets {
				w.judge(explanation, answer)
			}
		}
	}
	seen.log(t)
	share := 100 * float64(seen[agree]) / float64(max(1, seen[agree]+seen[disagree]))
	if t.Logf("%.1f%% of the resources agree", share); share < leastShare {
		t.Errorf("that is under %d%%", leastShare)
	}
}

const (
	agree    = "resources on which emitted and change agree with Helm"
	disagree = "resources on which one of them does not"
)

// helmNames maps the paths of templates to Helm's names for them. A chart under two aliases has two.
func helmNames(t *testing.T, input *parser.Input) map[string][]string {
	t.Helper()
	release, err := input.WholeRelease(nil)
	check(t, err)
	names := map[string][]string{}
	release.Root.Walk(func(c *chart.Chart, _ []string) {
		for _, file := range c.Templates {
			names[file.Path] = append(names[file.Path], file.Name)
		}
	})
	return names
}

type whyTrial struct {
	*testing.T
	dir      string
	names    map[string][]string
	seen     tally
	rendered map[string]outcome // with the defaults, by version
}

func (w whyTrial) judge(e analyzer.Explanation, answer analyzer.Answer) {
	now, known := w.rendered[e.KubeVersion]
	if !known {
		now = w.render(inputOf(w, &analyzer.Witness{KubeVersion: e.KubeVersion}))
		w.rendered[e.KubeVersion] = now
	}
	if now.output == nil {
		w.seen["skipped: Helm does not render the defaults"]++
		return
	}
	// Names tell apart the resources of one kind in one file, but a change may rename what it leaves in place.
	alone := !slices.ContainsFunc(e.Targets, func(other analyzer.Answer) bool {
		return other.Location != answer.Location && other.Location.File == answer.Location.File
	})
	emits := func(out outcome) bool {
		return slices.ContainsFunc(w.objects(out, answer), func(name string) bool { return alone || slices.Contains(answer.Names, name) })
	}
	miss := ""
	switch {
	case emits(now) != answer.Emitted:
		miss = "emitted is wrong"
	case answer.Change == nil && answer.Condition != "always" && answer.Condition != "never":
		w.seen["of these, no change was found"]++
	case answer.Change == nil:
	default:
		if changed := w.render(inputOf(w, answer.Change)); changed.output == nil && answer.Change.Masked {
			w.seen["of these, the change needs a missing dependency"]++
		} else if changed.output == nil || emits(changed) == answer.Emitted {
			miss = answer.ChangeFlags + " does not flip it"
		}
	}
	if miss == "" {
		w.seen[agree]++
		return
	}
	w.seen[disagree]++
	w.Logf("MISS %s:%d %s %v: %s", filepath.ToSlash(answer.Location.File), answer.Location.Line, answer.Kind, answer.Names, miss)
}

// render has no output where Helm stops or turns the values down.
func (w whyTrial) render(in run.Input) outcome {
	c, err := loadHelm(w.dir)
	check(w, err)
	out, _ := render(c, in, nil)
	return out
}

// objects returns the names of the objects of an answer's kind in its file.
func (w whyTrial) objects(out outcome, answer analyzer.Answer) (names []string) {
	type object struct {
		Kind     string
		Metadata struct{ Name string }
	}
	for _, file := range w.names[answer.Location.File] {
		for _, document := range separator.Split(out.output[file], -1) {
			var head struct {
				object
				Items []object
			}
			if yaml.Unmarshal([]byte(document), &head) != nil && strings.Contains(document, "\nkind: "+answer.Kind+"\n") {
				head.Kind = answer.Kind // it is emitted, though broken
			}
			for _, o := range append(head.Items, head.object) {
				if o.Kind == answer.Kind {
					names = append(names, o.Metadata.Name)
				}
			}
		}
	}
	return names
}
