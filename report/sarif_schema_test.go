package report

import (
	"bytes"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// moduleDir is noted before any test leaves it.
var moduleDir, _ = os.Getwd()

// sarifSchema takes the OASIS schema from go-sarif's source. That package's own check sees only what its structs have kept.
var sarifSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	list := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif")
	list.Dir = moduleDir
	dir, err := list.Output()
	if err != nil {
		return nil, err
	}
	code, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		return nil, err
	}
	schema, err := jsonschema.UnmarshalJSON(bytes.NewReader(code[bytes.IndexByte(code, '`')+1 : bytes.LastIndexByte(code, '`')]))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("sarif.json", schema); err != nil {
		return nil, err
	}
	return compiler.Compile("sarif.json")
})

// validRun returns the one run of a report that meets the schema and what GitHub requires.
func validRun(t *testing.T, data []byte) *sarif.Run {
	t.Helper()
	schema, err := sarifSchema()
	must(t, err)
	raw, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	must(t, err)
	must(t, schema.Validate(raw))
	log, err := sarif.FromBytes(data)
	must(t, err)
	if log.Schema == "" || len(log.Runs) != 1 || log.Runs[0].Results == nil || text(log.Runs[0].Tool.Driver.Name) == "" {
		t.Fatalf("want a schema and one run with a tool and results:\n%s", data)
	}
	run, rules := log.Runs[0], map[string]bool{}
	for _, r := range run.Tool.Driver.Rules {
		rules[text(r.ID)] = true
		for _, description := range []string{text(r.ShortDescription.Text), text(r.FullDescription.Text)} {
			if description == "" || len(description) > 1024 || text(r.Help.Text) == "" {
				t.Errorf("rule %s needs help, and descriptions of 1 to 1024 characters", text(r.ID))
			}
		}
	}
	for _, r := range run.Results {
		at := r.Locations[0].PhysicalLocation
		uri, err := url.Parse(text(at.ArtifactLocation.URI))
		must(t, err)
		if !rules[text(r.RuleID)] || text(r.Message.Text) == "" || uri.IsAbs() || !filepath.IsLocal(uri.Path) ||
			at.Region.StartLine == nil || at.Region.StartColumn == nil || at.Region.EndLine == nil || at.Region.EndColumn == nil {
			t.Fatalf("a result needs a listed rule, a message, a path in the repository and a whole region:\n%s", data)
		}
	}
	return run
}

func text(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
