package oracle

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/parser"
)

// TestConformanceOfCommands pastes the command of each witness into a shell, as a user would.
func TestConformanceOfCommands(t *testing.T) {
	dirs, seen := corpus(t), tally{}
	version, _, err := shell(t, "helm version --short")
	if err != nil {
		t.Fatalf("this test needs helm on PATH: %v", err)
	}
	t.Logf("helm %s", strings.TrimSpace(version))
	for _, dir := range dirs {
		c, err := loader.Load(dir) // not loadHelm: the command misses a file:// dependency too
		if err != nil {
			seen["charts that Helm does not load"]++
			continue
		}
		input, err := load(dir)
		var findings []analyzer.Finding
		if err == nil {
			findings, err = analyze(input)
		}
		if err != nil {
			t.Errorf("not analysed: %v", err)
		}
		for _, f := range findings {
			if reason := whyNotRun(c, f); reason != "" {
				seen["skipped: "+reason]++
			} else if miss := runCommand(t, input, f); miss != "" {
				seen["missed: "+f.Rule]++
				t.Errorf("MISS %s:%d: %s: %s\n%s\n%s", f.Location.File, f.Location.Line, f.Rule, f.Message, f.Witness.Command, miss)
			} else {
				seen["shown: "+f.Rule]++
			}
		}
	}
	seen.log(t)
}

func whyNotRun(c *helmchart.Chart, f analyzer.Finding) string {
	switch w := f.Witness; {
	case w == nil || w.Command == "":
		return "no command"
	case !isFailure(f.Rule) && f.API == nil && f.Output == nil:
		return f.Rule
	case lacksDependency(c):
		return "missing dependency"
	case w.NeedsCluster:
		return "needs a cluster"
	case w.Masked:
		return "masked"
	case w.HelmVersion != "":
		return "needs an older Helm"
	case downloadsSchema(c):
		return "Helm would download a schema"
	}
	return ""
}

var (
	schemaLink     = regexp.MustCompile(`"\$(ref|dynamicRef|schema)"\s*:\s*"([^#"][^"]*)"`)
	builtInDialect = regexp.MustCompile(`^https?://json-schema\.org/(draft-0[467]/|draft/20(19-09|20-12)/)?schema#?$`)
)

// downloadsSchema keeps the test off the network.
func downloadsSchema(c *helmchart.Chart) bool {
	return slices.ContainsFunc(schemaLink.FindAllSubmatch(c.Schema, -1), func(link [][]byte) bool { return !builtInDialect.Match(link[2]) }) ||
		slices.ContainsFunc(c.Dependencies(), downloadsSchema)
}

// runCommand returns what Helm shows, if that is not the finding.
func runCommand(t *testing.T, input *parser.Input, f analyzer.Finding) (miss string) {
	stdout, stderr, err := shell(t, f.Witness.Command)
	message := stderr[max(0, strings.Index(stderr, "Error: ")):] // warnings may come first
	switch {
	case f.Rule == "invalid-yaml" && strings.Contains(message, "YAML parse error on "):
		return ""
	case !isFailure(f.Rule) && err != nil:
		return fmt.Sprintf("Helm fails: %.400s", oneLine(message))
	case f.Rule == "invalid-yaml":
		return "Helm succeeds"
	case f.Output != nil:
		return missingLine(stdout, *f.Output)
	case !isFailure(f.Rule) && !slices.Contains(typesIn(stdout), *f.API):
		return fmt.Sprintf("Helm emits %v", typesIn(stdout))
	case !isFailure(f.Rule):
		return ""
	case err == nil:
		return "Helm succeeds"
	}
	s := readStop(message)
	check(t, s.useFilePaths(input))
	if s.class != f.Rule || !slices.ContainsFunc(linesOfError(f), func(l analyzer.Location) bool {
		return slices.ContainsFunc(s.trace, func(at place) bool { return at.file == l.File && l.Line <= at.line && at.line <= l.EndLine })
	}) {
		return "Helm gives " + s.String()
	}
	return ""
}

// missingLine says so if Helm's output lacks the key that a finding shows. The value may differ, as the witness may set more.
func missingLine(manifest string, o analyzer.Output) (miss string) {
	if key, _, _ := strings.Cut(o.Lines[o.Bad], ":"); !strings.Contains(manifest, "\n"+key) {
		return fmt.Sprintf("Helm's output has no line %q", o.Lines[o.Bad])
	}
	return ""
}

var templateAction = regexp.MustCompile(`\{\{-?\s*template\s`)

// linesOfError returns where Helm's error may point. It does not show a template action, only the spot that this leads to.
func linesOfError(f analyzer.Finding) []analyzer.Location {
	all := []analyzer.Location{f.Location}
	if templateAction.MatchString(f.Location.Source) {
		for _, related := range f.Related {
			all = append(all, related.Location)
		}
	}
	return all
}

// shell runs a command without the user's Helm settings, plugins and cluster.
func shell(t *testing.T, command string) (stdout, stderr string, err error) {
	var out, errOut bytes.Buffer
	home := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "KUBECONFIG=" + filepath.Join(home, "none")}
	cmd.Stdout, cmd.Stderr = &out, &errOut
	err = cmd.Run()
	return out.String(), errOut.String(), err
}

var separator = regexp.MustCompile(`(?m)^---`)

// typesIn lists the documents of a manifest, and the items of its lists.
func typesIn(manifest string) (types []analyzer.API) {
	for _, document := range separator.Split(manifest, -1) {
		var head analyzer.API
		if yaml.Unmarshal([]byte(document), &head) != nil || head == (analyzer.API{}) {
			continue
		}
		types = append(types, head)
		var list struct{ Items []json.RawMessage }
		if strings.HasSuffix(head.Kind, "List") && yaml.Unmarshal([]byte(document), &list) == nil {
			for _, item := range list.Items {
				types = append(types, typesIn(string(item))...)
			}
		}
	}
	return types
}
