//go:build integration

package oracle

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/posix"
	"github.com/chartvet/chartvet/parser"
)

// TestRowsInHelm3 holds the interpreter to a real Helm 3, whose engine cannot be linked beside that of Helm 4.
func TestRowsInHelm3(t *testing.T) {
	eachRow(t, func(t *testing.T, c files, r row) {
		for text, reason := range notCompared {
			if strings.Contains(r.text, text) {
				t.Skip(reason)
			}
		}
		t.Parallel()
		compareWithHelm3(t, c, map[string]any{"set": int64(3)}, r.mayGuess)
	})
}

func TestSubchartsInHelm3(t *testing.T) {
	for _, c := range subchartCases {
		t.Run(c.name, func(t *testing.T) {
			if reason := notCompared[c.name]; reason != "" {
				t.Skip(reason)
			}
			for _, text := range append([]string{"{}"}, c.values...) {
				all, values := family(), map[string]any{}
				maps.Copy(all, c.files)
				check(t, yaml.Unmarshal([]byte(text), &values))
				compareWithHelm3(t, all, values, false)
			}
		})
	}
}

// notCompared gives the reasons to leave out a case of that name, or a row with that text.
var notCompared = map[string]string{
	".Capabilities.HelmVersion":     "it differs between builds",
	"toString .Capabilities":        "it differs between builds",
	"len .Capabilities.APIVersions": "the list is that of the build",
	"local dependency":              "the command needs it in charts/",
	`Lines "files/empty.txt"`:       "Helm 3 fails on an empty file, which is not modelled",
	"alias":                         "Helm 3 gives the subcharts of an alias the wrong path, which is not modelled",
}

var helm3 = kube.Helm{Major: 3, Minor: 19, Go: 25}

func compareWithHelm3(t *testing.T, c files, values map[string]any, mayGuess bool) {
	// With --debug, Helm prints each file as it is if one of them is not YAML.
	c["templates/0.yaml"] = "["
	dir := c.write(t, t.TempDir())
	input, err := load(dir)
	check(t, err)
	in := on(30)
	in.Helm, in.Offline, in.Changes = helm3, true, values
	ours, err := interpret(input, in)
	if err != nil {
		t.Fatal(err)
	}

	words := []string{cmp.Or(os.Getenv("HELM3"), "helm3"), "template", dir, "--debug", "--kube-version", in.Kube.String()}
	for _, flag := range witness.Flags(values) {
		words = append(words, flag.Name, flag.String())
	}
	stdout, stderr, _ := shell(t, posix.Shell(words))
	_, message, failed := strings.Cut(stderr, "Error: ")
	message, _, _ = strings.Cut(message, "\nhelm.go:")
	switch {
	case !failed:
		t.Fatalf("Helm 3 did not run: %s", stderr)
	case strings.HasPrefix(message, "YAML parse error"):
		if diff := difference(outcome{output: filesIn(stdout)}, printable(ours), func(string) bool { return mayGuess }); diff != "" {
			t.Errorf("%s with %v\n%s", c["templates/z.yaml"], values, diff)
		}
	case readStop(message).class == syntax && lacksFunction(input):
	default:
		// The words of a message differ with the Go that built Helm.
		if stop := readStop(message); ours.stop == nil || ours.stop.class != stop.class {
			t.Errorf("%s with %v\nHelm: %v\nours: %v", c["templates/z.yaml"], values, stop, ours.stop)
		}
	}
}

func filesIn(stdout string) map[string]string {
	output := map[string]string{}
	for _, file := range strings.Split("\n"+stdout, "\n---\n# Source: ")[1:] {
		name, text, _ := strings.Cut(file, "\n")
		output[name] = strings.TrimSpace(text)
	}
	return output
}

// printable leaves out what the command does not print.
func printable(o outcome) outcome {
	for name, text := range o.output {
		if o.output[name] = strings.TrimSpace(text); o.output[name] == "" || strings.HasSuffix(name, "NOTES.txt") {
			delete(o.output, name)
		}
	}
	return o
}

// lacksFunction reports whether chartvet knows that Helm 3 cannot parse a chart.
func lacksFunction(input *parser.Input) bool {
	a, err := analyzer.New(analyzer.Options{HelmVersion: helm3.String()})
	if err != nil {
		return false
	}
	report, _ := a.Analyze(input)
	return slices.ContainsFunc(report.Findings, func(f analyzer.Finding) bool { return f.Rule == syntax })
}
