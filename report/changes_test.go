package report

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/analyzer"
)

func upgradeWith(changes ...analyzer.Change) analyzer.Report {
	for i := range changes {
		changes[i].Chart = "new"
	}
	return analyzer.Report{Charts: []analyzer.Chart{{Path: "new", Comparison: &analyzer.Comparison{Old: "old"}}}, Changes: changes}
}

var (
	sameObject    = analyzer.Change{Status: analyzer.Same, Kind: "Role", Name: "a"}
	stampedObject = analyzer.Change{Status: analyzer.Changed, Kind: "Deployment", Name: "b", Stamps: true, RestartsPods: true}
)

func TestChangesAsText(t *testing.T) {
	r := upgradeWith(sameObject, stampedObject,
		analyzer.Change{Status: analyzer.Unknown, Location: analyzer.Location{File: "new/templates/extra.yaml"}, Uncompared: []string{"text for tpl"}},
		analyzer.Change{Status: analyzer.Changed, Kind: "Service", Name: "c", Stamps: true},
		analyzer.Change{Status: analyzer.Changed, Kind: "Secret", Name: "d", Stamps: true, Uncompared: []string{"data.key"}},
		analyzer.Change{Status: analyzer.Changed, Kind: "DaemonSet", Name: "e", RestartsPods: true, Fields: []analyzer.FieldChange{
			{Path: "spec.a", Old: "1", New: "2"}, {Path: "spec.b", New: `"x"`, Condition: "b is true"},
		}},
		analyzer.Change{Status: analyzer.Added, Kind: "Ingress", Name: "f", Condition: "ingress is true"},
	)
	r.Defaults = []analyzer.DefaultChange{{Chart: "new", Path: "size", Old: `"1Gi"`}}
	const want = `new, compared with old:
  added: Ingress f, when ingress is true
  changed: Secret d
    version labels or checksums differ
    not compared: data.key
  changed: DaemonSet e (pods restart)
    spec.a: 1 → 2
    spec.b: (none) → "x", when b is true
  unknown: the objects of new/templates/extra.yaml
    not compared: text for tpl
  only version labels or checksums: 2 objects (pods restart in Deployment b)
  defaults:
    size: "1Gi" → (none)

new: no findings, but 2 objects not fully compared; 1 object added, 4 changed, 1 unknown, 1 same
`
	if got := written(t, plainText, r); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRepeatsAreFolded(t *testing.T) {
	labels := []analyzer.FieldChange{{Path: "a", New: "1"}, {Path: "b", New: "2"}, {Path: "c", New: "3"}}
	out := written(t, plainText, upgradeWith(
		analyzer.Change{Status: analyzer.Changed, Kind: "Role", Name: "x", Fields: labels},
		analyzer.Change{
			Status: analyzer.Changed, Kind: "Job", Name: "y", Fields: append(labels, analyzer.FieldChange{Path: "d", New: "4"}),
			Uncompared: []string{"y.yaml:3", "z.yaml:4", "y.yaml:10"},
		},
	))
	const want = `  changed: Job y
    a and 2 more fields: as in Role x
    d: (none) → 4
    not compared: y.yaml:3, 10
    not compared: z.yaml:4
`
	if !strings.Contains(out, want) {
		t.Errorf("got\n%s\nwant in it\n%s", out, want)
	}
}

func TestOnlyWhatWasComparedIsCalledTheSame(t *testing.T) {
	partly := stampedObject
	partly.Uncompared = []string{"spec"}
	for name, c := range map[string]struct {
		r    analyzer.Report
		same bool
	}{
		"same":    {upgradeWith(sameObject), true},
		"stamps":  {upgradeWith(sameObject, stampedObject), true},
		"partly":  {upgradeWith(sameObject, partly), false},
		"unknown": {upgradeWith(stampedObject, analyzer.Change{Status: analyzer.Unknown, Kind: "Job"}), false},
	} {
		for _, write := range []func(io.Writer, analyzer.Report) error{plainText, Markdown, GitHub, GitHubSummary} {
			if out := written(t, write, c.r); strings.Contains(out, "differs for any well-typed input") != c.same {
				t.Errorf("%s:\n%s", name, out)
			}
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	added := analyzer.Change{Status: analyzer.Added, Kind: "Job", Name: strings.Repeat("a", 500)}
	r := upgradeWith(slices.Repeat([]analyzer.Change{added}, 1000)...)
	r.Findings = slices.Repeat([]analyzer.Finding{sampleFinding(analyzer.Note)}, 3000)
	out := written(t, Markdown, r)
	if len(out) > 65536 || !strings.Contains(out, "more findings") || !strings.Contains(out, "1000 objects added") || !strings.Contains(out, "more lines") {
		t.Errorf("it has %d bytes, and ends in %q", len(out), out[len(out)-200:])
	}
}
