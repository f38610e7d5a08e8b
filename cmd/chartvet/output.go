package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/atomicfile"
	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/terminal"
	"github.com/chartvet/chartvet/report"
)

var reportFormats = []string{"text", "json", "sarif", "github", "gitlab", "markdown"}

const formatChoice = "text, json, sarif, github, gitlab or markdown"

// An output is one report to write. Without a file, it goes to standard output.
type output struct{ format, file string }

// parseOutputs reads --format and --output. taken lists the files that other flags use.
func parseOutputs(format string, flags []string, taken []string) ([]output, error) {
	if !slices.Contains(reportFormats, format) {
		return nil, fmt.Errorf("--format: %q is not %s", format, formatChoice)
	}
	outputs := []output{{format: format}}
	for _, flag := range flags {
		format, file, _ := strings.Cut(flag, "=")
		switch {
		case file == "" || file == "-":
			return nil, fmt.Errorf("--output: %q is not FORMAT=FILE, such as sarif=chartvet.sarif; --format chooses for standard output", flag)
		case !slices.Contains(reportFormats, format):
			return nil, fmt.Errorf("--output: %q is not %s", format, formatChoice)
		case slices.ContainsFunc(taken, func(other string) bool { return checkout.Resolve(other) == checkout.Resolve(file) }):
			return nil, fmt.Errorf("--output: %s is named twice, and would be overwritten", file)
		}
		outputs, taken = append(outputs, output{format, file}), append(taken, file)
	}
	return outputs, nil
}

// writeReports writes every output that it can.
func writeReports(cmd *cobra.Command, outputs []output, v report.View, stats bool) (err error) {
	summary := os.Getenv("GITHUB_STEP_SUMMARY")
	if summary != "" && slices.ContainsFunc(outputs, func(o output) bool { return o.format == "github" }) {
		if err := appendSummary(summary, v); err != nil { // the annotations and the exit status still hold
			remark(cmd, "warning: no step summary: %v", err)
		}
	}
	if len(v.Hidden) > 0 && !slices.ContainsFunc(outputs, output.showsSummary) {
		remark(cmd, "--min-severity or --rule hides %s", countFindings(len(v.Hidden))) // no summary says so
	}
	for _, o := range slices.Backward(outputs) { // standard output comes last, as a closed pipe ends the process
		err = errors.Join(o.write(cmd, v, stats), err)
	}
	return err
}

func (o output) showsSummary() bool {
	return o.file == "" && slices.Contains([]string{"text", "github", "markdown"}, o.format)
}

func (o output) write(cmd *cobra.Command, v report.View, stats bool) error {
	if o.file == "" {
		return o.render(cmd, cmd.OutOrStdout(), v, stats)
	}
	var data bytes.Buffer
	if err := o.render(cmd, &data, v, stats); err != nil {
		return err
	}
	if err := save(o.file, data.Bytes()); err != nil {
		return fmt.Errorf("--output: %s: %w", o.file, bounded.Cause(err))
	}
	return nil
}

// save replaces a file in one step. A link or a device, such as /dev/stderr, is written through.
func save(name string, data []byte) error {
	if err := checkout.CheckLinks(name); err != nil {
		return err
	}
	if info, err := os.Lstat(name); err != nil || info.Mode().IsRegular() {
		// A file that is mounted, or lies in a folder that is not writable, cannot be replaced.
		if err := atomicfile.Replace(name, data); !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EBUSY) {
			return err
		}
	}
	return os.WriteFile(name, data, 0o666)
}

func (o output) render(cmd *cobra.Command, w io.Writer, v report.View, stats bool) error {
	switch o.format {
	case "json":
		return report.JSON(w, v.Report)
	case "sarif":
		omitted, err := report.SARIF(w, v.Report, report.SARIFOptions{Version: cmd.Root().Version})
		if omitted > 0 {
			remark(cmd, "warning: the SARIF report leaves out the %d least grave of %d findings, to fit GitHub's limits", omitted, len(v.Findings))
		}
		return err
	case "github":
		return v.GitHub(w)
	case "markdown":
		return v.Markdown(w)
	case "gitlab":
		return report.GitLab(w, v.Report)
	}
	return v.Text(w, report.TextOptions{Color: o.file == "" && !color.NoColor, Stats: stats})
}

func appendSummary(name string, v report.View) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(v.GitHubSummary(file), file.Close())
}

// remark tells the user something on standard error, where it cannot spoil a report.
func remark(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln("chartvet: " + terminal.Safe(fmt.Sprintf(format, args...)))
}
