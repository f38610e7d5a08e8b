//go:build integration

package integration

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"sigs.k8s.io/yaml"
)

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			Run string
			Env map[string]string
		}
	}
}

var inputExpression = regexp.MustCompile(`^\$\{\{ inputs\.([\w-]+) \}\}$`)

// actionCommand is "action INPUT=VALUE...": it runs the shell steps of action.yml as GitHub's runner would.
// \n in a value is a new line. The steps' outputs go to $WORK/outputs, and their summary to $WORK/summary.
func actionCommand(ts *testscript.TestScript, negated bool, args []string) {
	var a action
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(filepath.Join(ts.Getenv("SOURCE"), "action.yml"))), &a))
	inputs := map[string]string{}
	for name, input := range a.Inputs {
		inputs[name] = input.Default
	}
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		if _, ok := inputs[name]; !ok {
			ts.Fatalf("the action has no input %q", name)
		}
		inputs[name] = strings.ReplaceAll(value, `\n`, "\n")
	}
	imitateRunner(ts)
	var err error
	for _, step := range a.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			ts.Fatalf("an expression is pasted into shell code: %s", step.Run)
		}
		for name, expression := range step.Env {
			m := inputExpression.FindStringSubmatch(expression)
			if m == nil {
				ts.Fatalf("cannot evaluate %s", expression)
			}
			ts.Setenv(name, inputs[m[1]])
		}
		if step.Run != "" && err == nil {
			err = ts.Exec("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		}
	}
	if (err != nil) != negated {
		ts.Fatalf("the action ended with the error %v", err)
	}
	// Scripts cannot read a path out of a file.
	_, sarif, _ := strings.Cut(ts.ReadFile(ts.Getenv("GITHUB_OUTPUT")), "sarif-file=")
	ts.Setenv("SARIF", strings.TrimSpace(sarif))
}

func imitateRunner(ts *testscript.TestScript) {
	ts.Setenv("GITHUB_ACTION_PATH", ts.Getenv("SOURCE"))
	ts.Setenv("GITHUB_WORKSPACE", ts.MkAbs("."))
	ts.Setenv("RUNNER_TEMP", ts.Getenv("TMPDIR"))
	for variable, name := range map[string]string{"GITHUB_OUTPUT": "outputs", "GITHUB_STEP_SUMMARY": "summary"} {
		ts.Setenv(variable, filepath.Join(ts.Getenv("WORK"), name))
		ts.Check(os.WriteFile(ts.Getenv(variable), nil, 0o644))
	}
}
