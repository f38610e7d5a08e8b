package main

import (
	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/gctune"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/lsp"
)

func newLSPCommand() *cobra.Command {
	var options lsp.Options
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve editors on standard input and output",
		Long: `Serve editors on standard input and output, with the Language Server Protocol.

Each chart is checked as 'check' would, with the nearest .chartvet.yaml, and with
unsaved buffers in place of their files.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			gctune.ForServer()
			options.Version, options.Log = cmd.Root().Version, cmd.ErrOrStderr()
			if err := lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), options); err != nil {
				remark(cmd, "%v", err)
				return errFindings // the protocol asks for status 1
			}
			return nil
		},
	}
	cmd.Flags().DurationVar(&options.Debounce, "debounce", lsp.DefaultDebounce, "how long to wait after an edit for the next one")
	cmd.Flags().IntVar(&options.ClientProcess, "clientProcessId", 0, "exit when the process with this `id`, the editor's, has ended")
	cmd.Flags().Bool("stdio", true, "accepted because some editors pass it; there is no other transport")
	return cmd
}
