package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/report"
)

func newVersionsCommand() *cobra.Command {
	var options analyzer.Options
	var format, against string
	cmd := &cobra.Command{
		Use:   "versions CHART",
		Short: "Say which Kubernetes and Helm versions a chart works on, and which apiVersion each gets",
		Long: `Say which Kubernetes and Helm versions a chart works on, and which apiVersion each gets.

Values that flags give are held fixed, and count as the defaults. With --against,
the exit status is 1 if a version that worked no longer does.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			write := map[string]func(io.Writer, report.Versions) error{
				"text": report.VersionsText, "markdown": report.VersionsMarkdown, "json": report.VersionsJSON,
			}[format]
			if write == nil {
				return fmt.Errorf("--format: %q is not text, markdown or json", format)
			}
			var v report.Versions
			var err error
			if v.Support, err = supportOf(cmd, args[0], options); err == nil && against != "" {
				v.Against = new(analyzer.Support)
				*v.Against, err = supportOf(cmd, against, options)
			}
			if err == nil {
				err = write(cmd.OutOrStdout(), v)
			}
			if err == nil && v.Against != nil && !v.Covers(*v.Against) {
				return errFindings
			}
			return err
		},
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&format, "format", "text", "`format` of the answer: text, markdown or json")
	cmd.Flags().StringVar(&against, "against", "", "compare with an older `chart`")
	cmd.Flags().StringVar(&options.KubeVersion, "kube-version", "", "examine only these Kubernetes `versions`: a minor (1.30) or a range (1.29-1.33)")
	addInputFlags(cmd, &options)
	return cmd
}

func supportOf(cmd *cobra.Command, path string, options analyzer.Options) (analyzer.Support, error) {
	a, input, err := loadOne(cmd, path, options)
	if err != nil {
		return analyzer.Support{}, err
	}
	return a.SelectedVersions(input)
}
