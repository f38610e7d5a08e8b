package main

import (
	"fmt"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/report"
)

func newWhyCommand() *cobra.Command {
	var options analyzer.Options
	var format string
	cmd := &cobra.Command{
		Use:   "why CHART TARGET",
		Short: "Say when a resource or a line is emitted, whether it is now, and what would flip that",
		Long: `Say when a resource or a line is emitted, whether it is now, and what would flip that.

A TARGET is a kind, Kind/name, a template file, file:line, or a value such as
ingress.host. For a value that is named like a kind, write .Values.ingress.
Values that no flag gives have their defaults.`,
		Example: "  chartvet why ./chart PodSecurityPolicy --kube-version 1.24 -f prod.yaml",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if format != "text" && format != "json" {
				return fmt.Errorf("--format: %q is not text or json", format)
			}
			a, input, err := loadOne(cmd, args[0], options)
			if err != nil {
				return err
			}
			explanation, err := a.Why(input, args[1])
			switch {
			case err != nil:
				return err
			case format == "json":
				return report.WhyJSON(cmd.OutOrStdout(), explanation)
			}
			return report.WhyText(cmd.OutOrStdout(), explanation, report.TextOptions{Color: !color.NoColor})
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&format, "format", "text", "`format` of the answer: text or json")
	cmd.Flags().StringVar(&options.KubeVersion, "kube-version", "", "the cluster's `version` (default: the newest that the chart admits)")
	addInputFlags(cmd, &options)
	return cmd
}
