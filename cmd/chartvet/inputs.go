package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/parser"
)

// addInputFlags adds the flags that Helm has too.
func addInputFlags(cmd *cobra.Command, o *analyzer.Options) {
	flags := cmd.Flags()
	flags.StringSliceVarP(&o.Values.Files, "values", "f", nil, "give the values in a YAML `file`")
	flags.StringArrayVar(&o.Values.Set, "set", nil, "give a `key=value`, as in Helm")
	flags.StringArrayVar(&o.Values.SetString, "set-string", nil, "give a `key=value` as a string")
	flags.StringArrayVar(&o.Values.SetJSON, "set-json", nil, "give a `key=json`")
	flags.StringSliceVarP(&o.APIVersions, "api-versions", "a", nil, "`APIs` that the cluster has for certain")
	flags.StringVar(&o.ReleaseName, "release-name", "", "the `name` of the release (default \"release-name\", as in 'helm template')")
	flags.StringVar(&o.Namespace, "namespace", "", "the `namespace` of the release (default \"default\")")
}

// loadOne loads the one chart that a path must name, with the analyzer for it.
func loadOne(cmd *cobra.Command, path string, options analyzer.Options) (*analyzer.Analyzer, *parser.Input, error) {
	targets, errs := parser.Find([]string{path})
	if errs != nil {
		return nil, nil, errs[0]
	}
	if len(targets) > 1 {
		return nil, nil, fmt.Errorf("%s holds %d charts; name one, such as %s", path, len(targets), targets[0].Path)
	}
	// The rest of a configuration says what to check. These commands answer for the inputs on the command line.
	c, err := new(config.Finder).For(targets[0].Path)
	if err != nil {
		return nil, nil, err
	}
	options.CustomAPIs = c.Options(targets[0].Path).CustomAPIs
	a, err := analyzer.New(options)
	if err != nil {
		return nil, nil, err
	}
	input, err := parser.Load(targets[0], cmd.InOrStdin())
	return a, input, err
}
