package analyzer_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/pflag"

	"github.com/chartvet/chartvet/analyzer"
)

// TestCases runs testdata/cases. Each archive holds files, below a header of prose and these lines:
//
//	arg ARGUMENT                   one word of the command line
//	want SEVERITY RULE FILE TEXT   a finding on the first line of FILE that holds TEXT
//	says TEXT                      the message or the help of some finding holds TEXT
//	shows TEXT                     the command of some finding, or what masks it, holds TEXT
//	hides TEXT                     that of none does
//
// Any other finding fails the case, even a note. Most cases leave their objects incomplete, so the rules about whole objects
// count only in those that are named object-….
func TestCases(t *testing.T) {
	names, err := filepath.Glob("../testdata/cases/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			runCase(t, archive)
		})
	}
}

type expectation struct {
	severity   analyzer.Severity
	rule, file string
	line       int
}

func runCase(t *testing.T, archive *txtar.Archive) {
	var args, texts, shown, hidden []string
	var wanted []expectation
	for line := range strings.SplitSeq(string(archive.Comment), "\n") {
		switch word, rest, _ := strings.Cut(line, " "); word {
		case "arg":
			args = append(args, rest)
		case "says":
			texts = append(texts, rest)
		case "shows":
			shown = append(shown, rest)
		case "hides":
			hidden = append(hidden, rest)
		case "want":
			wanted = append(wanted, parseWant(t, rest, archive.Files))
		}
	}
	enter(t, archive.Files)
	options, paths := parseArgs(t, args)
	witnesses := ""
	for _, f := range findingsOf(t, options, paths...) {
		if !strings.Contains(t.Name(), "/object-") && slices.Contains([]string{"invalid-object", "duplicate-resource"}, f.Rule) {
			continue
		}
		if w := f.Witness; w != nil {
			witnesses += fmt.Sprintf("%s\n\t%s\n", w.Command, strings.Join(w.MaskedBy, "\n\t"))
		}
		texts = slices.DeleteFunc(texts, func(text string) bool { return strings.Contains(f.Message+"\n"+f.Help, text) })
		if i := slices.Index(wanted, expectation{f.Severity, f.Rule, f.Location.File, f.Location.Line}); i >= 0 {
			wanted = slices.Delete(wanted, i, i+1)
		} else {
			t.Errorf("unwanted %s", describe(f))
		}
	}
	for _, text := range texts {
		t.Errorf("nothing says %q", text)
	}
	for _, text := range slices.Concat(shown, hidden) {
		if has := strings.Contains(witnesses, text); has != slices.Contains(shown, text) {
			t.Errorf("whether a witness has %q is %v:\n%s", text, has, witnesses)
		}
	}
	for _, w := range wanted {
		t.Errorf("missing %s %s at %s:%d", w.severity, w.rule, w.file, w.line)
	}
}

func parseWant(t *testing.T, want string, files []txtar.File) expectation {
	words := strings.SplitN(want, " ", 4)
	if len(words) < 4 {
		t.Fatalf("want %s: not SEVERITY RULE FILE TEXT", want)
	}
	e := expectation{severity: analyzer.Severity(words[0]), rule: words[1], file: words[2]}
	for _, file := range files {
		if before, _, found := strings.Cut(string(file.Data), words[3]); found && file.Name == e.file {
			e.line = 1 + strings.Count(before, "\n")
		}
	}
	if e.line == 0 {
		t.Fatalf("want %s: no such file, or no such text in it", want)
	}
	return e
}

func parseArgs(t *testing.T, args []string) (options analyzer.Options, paths []string) {
	flags := pflag.NewFlagSet("case", pflag.ContinueOnError)
	flags.StringVar(&options.KubeVersion, "kube-version", "", "")
	flags.StringVar(&options.HelmVersion, "helm-version", "", "")
	flags.StringSliceVarP(&options.Values.Files, "values", "f", nil, "")
	flags.StringArrayVar(&options.Values.Set, "set", nil, "")
	flags.StringArrayVar(&options.Values.SetString, "set-string", nil, "")
	flags.StringArrayVar(&options.Values.SetJSON, "set-json", nil, "")
	flags.StringSliceVar(&options.APIVersions, "api-versions", nil, "")
	flags.BoolVar(&options.Exact, "exact", false, "")
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	if flags.NArg() == 0 {
		return options, []string{"."}
	}
	return options, flags.Args()
}
