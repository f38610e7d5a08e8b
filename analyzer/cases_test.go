package analyzer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/casetest"
)

// TestCases runs testdata/cases, whose headers may have these lines too:
//
//	arg ARGUMENT   one word of the command line
//	shows TEXT     the command of some finding, or what masks it, holds TEXT
//	hides TEXT     that of none does
//
// Most cases leave their objects incomplete, so the rules about whole objects count only in those that are named object-….
func TestCases(t *testing.T) { casetest.Run(t, "../testdata/cases", runCase) }

func runCase(t *testing.T, c casetest.Case) {
	casetest.Enter(t, c.Files)
	options, paths := parseArgs(t, c.Lines("arg"))
	findings := slices.DeleteFunc(findingsOf(t, options, paths...), func(f analyzer.Finding) bool {
		return !strings.Contains(t.Name(), "/object-") && (f.Rule == "invalid-object" || f.Rule == "duplicate-resource")
	})
	c.Check(t, findings)
	witnesses := ""
	for _, f := range findings {
		if w := f.Witness; w != nil {
			witnesses += fmt.Sprintf("%s\n\t%s\n", w.Command, strings.Join(w.MaskedBy, "\n\t"))
		}
	}
	for _, text := range slices.Concat(c.Lines("shows"), c.Lines("hides")) {
		if has := strings.Contains(witnesses, text); has != slices.Contains(c.Lines("shows"), text) {
			t.Errorf("whether a witness has %q is %v:\n%s", text, has, witnesses)
		}
	}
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
	flags.StringVar(&options.ReleaseName, "release-name", "", "")
	flags.BoolVar(&options.Exact, "exact", false, "")
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	if flags.NArg() == 0 {
		return options, []string{"."}
	}
	return options, flags.Args()
}
