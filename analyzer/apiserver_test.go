//go:build integration

package analyzer_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/analyzer/internal/apiserver"
	"github.com/chartvet/chartvet/internal/casetest"
)

func refuses(t *testing.T, server *apiserver.Server, o apiserver.Object) (onCreate, onApply bool) {
	created, err := server.TryCreate(o)
	if err != nil {
		t.Fatal(err)
	}
	if created.Refused() {
		return true, true
	}
	applied, err := server.TryApply(o)
	if err != nil {
		t.Fatal(err)
	}
	return false, applied.Refused()
}

func isRefusal(f analyzer.Finding) bool { return f.Rule == "invalid-object" }

// minFound is the share of the server's refusals that must be reported. The rest are rare relations between fields.
const minFound = 0.85

// TestAPIServerAgreesOnSeededObjects makes one change to a valid object at a time.
func TestAPIServerAgreesOnSeededObjects(t *testing.T) {
	server := apiserver.Start(t, apiserver.Newest)
	for _, definition := range apiserver.DefinitionObjects() {
		server.Install(t, definition)
	}
	refused, found := 0, 0
	for _, sample := range apiserver.Samples() {
		if !server.Serves(sample.Object.Type()) {
			continue
		}
		for _, seed := range append(sample.Seeds(), apiserver.Seed{Object: sample.Object, Change: "none"}) {
			findings := findingsOfObject(t, seed.Object)
			onCreate, onApply := refuses(t, server, seed.Object)
			if i := slices.IndexFunc(findings, isRefusal); i >= 0 && (!onApply || !onCreate && findings[i].Severity == analyzer.Error) {
				t.Errorf("%s %s: the server takes it, but: %s", sample.Object.Type().Kind, seed, describe(findings[i]))
			}
			if onCreate {
				refused++
				if slices.ContainsFunc(findings, func(f analyzer.Finding) bool { return f.Severity == analyzer.Error }) {
					found++
				} else {
					t.Logf("not reported: %s %s", sample.Object.Type().Kind, seed)
				}
			}
		}
	}
	if t.Logf("%d of %d refusals are reported", found, refused); float64(found) < minFound*float64(refused) {
		t.Errorf("that is less than %.0f%%", 100*minFound)
	}
}

func findingsOfObject(t *testing.T, o apiserver.Object) []analyzer.Finding {
	dir := t.TempDir()
	defer os.RemoveAll(dir)
	for name, text := range map[string]string{
		"Chart.yaml": "apiVersion: v2\nname: demo\nversion: 0.1.0\n", "crds/all.yaml": apiserver.Definitions, "templates/object.yaml": o.YAML(),
	} {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return findingsOf(t, analyzer.Options{KubeVersion: "1.34"}, dir)
}

// TestAPIServerAgreesOnCases has Helm render the cases about objects: the defaults, and the witness of each refusal.
func TestAPIServerAgreesOnCases(t *testing.T) {
	server := apiserver.Start(t, apiserver.Newest)
	names, err := filepath.Glob("../testdata/cases/object-*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			if strings.Contains(string(archive.Comment), "missing-dependency") {
				t.Skip("Helm does not render it")
			}
			casetest.Enter(t, archive.Files)
			isRefused := func(command string) (is bool) {
				for _, o := range renderedBy(t, command) {
					if o.Type().Kind == "CustomResourceDefinition" {
						server.Install(t, o)
					} else if server.Serves(o.Type()) {
						_, onApply := refuses(t, server, o)
						is = is || onApply
					}
				}
				return is
			}
			byDefault := isRefused("helm template . --include-crds")
			for _, f := range slices.DeleteFunc(findingsOf(t, analyzer.Options{}, "."), func(f analyzer.Finding) bool { return !isRefusal(f) }) {
				if byDefault = byDefault && len(f.Witness.Settings) > 0; !isRefused(f.Witness.Command) {
					t.Errorf("the server takes what the witness gives: %s", describe(f))
				}
			}
			if byDefault {
				t.Error("the server refuses the defaults, and that is not reported")
			}
		})
	}
}

func renderedBy(t *testing.T, command string) []apiserver.Object {
	output, err := exec.Command("sh", "-c", `"$HELM4"`+strings.TrimPrefix(command, "helm")).Output()
	if err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	objects, err := apiserver.Parse(string(output))
	if err != nil {
		t.Fatal(err)
	}
	return objects
}
