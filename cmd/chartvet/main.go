// Chartvet checks Helm charts on every branch, for all values, Kubernetes versions and Helm versions.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	_ "github.com/chartvet/chartvet/cmd/chartvet/internal/gctune"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/govet"
	"github.com/chartvet/chartvet/internal/terminal"
)

// The exit statuses.
const (
	exitClean    = 0
	exitFindings = 1
	exitTrouble  = 2 // bad usage, or an input that could not be analysed
)

// errFindings ends a command that has reported findings at or above --fail-on.
var errFindings = errors.New("findings")

func main() { os.Exit(run()) }

func run() int {
	if govet.IsCaller(os.Args[1:]) {
		govet.Main()
	}
	// Helm logs as it loads charts and merges values, which happens once for each witness.
	slog.SetDefault(slog.New(slog.DiscardHandler))
	log.SetOutput(io.Discard)

	root := newCheckCommand()
	root.Use, root.Short = "chartvet [PATH...]", "Check Helm charts on every branch, for all values, Kubernetes versions and Helm versions"
	root.Long = root.Short + ".\n\nWithout a command, chartvet runs 'check'."
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Version = version()
	root.AddCommand(newCheckCommand(), newDiffCommand(), newGoCommand(), newWhyCommand(), newVersionsCommand(), newRulesCommand(), newLSPCommand())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	addCompletions(root)

	switch err := root.Execute(); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		for line := range strings.Lines(err.Error()) {
			fmt.Fprintln(os.Stderr, "chartvet: "+terminal.Safe(strings.TrimSpace(line)))
		}
		return exitTrouble
	}
}
