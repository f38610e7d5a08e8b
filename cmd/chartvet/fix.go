package main

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/fix"
	"github.com/chartvet/chartvet/internal/terminal"
	"github.com/chartvet/chartvet/parser"
)

// fixFlags say what to do with the fixes.
type fixFlags struct{ write, diff, unsafe bool }

func (f *fixFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.write, "fix", false, "apply the safe fixes to the files, and report what is left")
	cmd.Flags().BoolVar(&f.diff, "diff", false, "print what --fix would change in place of the report, and change nothing")
	cmd.Flags().BoolVar(&f.unsafe, "unsafe-fixes", false, "with --fix or --diff, also make the fixes that may remove what was meant or break an input")
}

func (f fixFlags) validate(cmd *cobra.Command, paths []string) error {
	switch {
	case f.write && f.diff:
		return errors.New("give --fix or --diff, not both")
	case f.unsafe && !f.write && !f.diff:
		return errors.New("--unsafe-fixes needs --fix or --diff")
	case f.diff && cmd.Flags().Changed("format"):
		return errors.New("--diff takes the place of the report on standard output; for a report too, give --output FORMAT=FILE")
	case (f.write || f.diff) && slices.Contains(paths, parser.Stdin):
		return errors.New("--fix and --diff need files, not standard input")
	}
	return nil
}

// run writes or shows every change that it can.
func (f fixFlags) run(cmd *cobra.Command, jobs []job) (err error) {
	if !f.write && !f.diff {
		return nil
	}
	var inputs []fix.Job
	for _, j := range jobs {
		if j.release == nil { // one configuration is no ground to change a chart
			inputs = append(inputs, fix.Job{Target: j.target, Config: j.config, Analyzer: j.analyzer})
		}
	}
	handle := writeChange
	if f.diff {
		handle = showChange
	}
	plan := fix.Plan(cmd.Context(), inputs, fix.Options{Unsafe: f.unsafe, SkipReadOnly: f.write})
	for _, c := range plan.Changes {
		err = errors.Join(err, handle(cmd, c))
	}
	remarkOnRest(cmd, plan)
	return err
}

func remarkOnRest(cmd *cobra.Command, plan fix.Result) {
	for _, path := range plan.ReadOnly {
		remark(cmd, "%s is left alone: it is read-only", path)
	}
	if plan.Unsafe == 1 {
		remark(cmd, "--unsafe-fixes would try to mend 1 more finding")
	} else if plan.Unsafe > 1 {
		remark(cmd, "--unsafe-fixes would try to mend %d more findings", plan.Unsafe)
	}
}

func writeChange(cmd *cobra.Command, c fix.Change) error {
	if err := c.Write(); err != nil {
		return err
	}
	for _, title := range c.Fixes {
		remark(cmd, "fixed %s: %s", c.Path, title)
	}
	return nil
}

func showChange(cmd *cobra.Command, c fix.Change) error {
	diff, err := c.Diff()
	if err != nil {
		return err
	}
	if isDisplayed(cmd.OutOrStdout()) {
		diff = forDisplay(diff)
	}
	_, err = io.WriteString(cmd.OutOrStdout(), diff)
	return err
}

// isDisplayed reports whether output goes to a terminal, or may go to the log of a CI job. Elsewhere a diff must be exact, to apply.
func isDisplayed(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err != nil || info.Mode()&os.ModeCharDevice != 0 || !info.Mode().IsRegular() && os.Getenv("CI")+os.Getenv("TF_BUILD") != ""
}

func forDisplay(diff string) string {
	var b strings.Builder
	for line := range strings.Lines(diff) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, cell := range cells {
			cells[i] = terminal.Safe(cell)
		}
		b.WriteString(strings.Join(cells, "\t") + "\n")
	}
	return b.String()
}
