package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/history"
)

// flagChoices lists the flags whose values are not files, with those worth offering.
var flagChoices = map[string][]string{
	"format":       {"text", "json"},
	"fail-on":      {"error", "warning", "note", "never"},
	"min-severity": severities,
	"kube-version": nil,
	"helm-version": nil,
	"api-versions": nil,
	"release-name": nil,
	"namespace":    nil,
	"tags":         nil,
	"set":          nil,
	"set-string":   nil,
	"set-json":     nil,
}

// addCompletions teaches the scripts of 'chartvet completion' what follows each command and flag.
func addCompletions(root *cobra.Command) {
	// Cobra would offer only commands here, but a path may come first too.
	root.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		if cmd.Name() == "rules" {
			cmd.ValidArgsFunction = completeRule
		}
		_ = cmd.RegisterFlagCompletionFunc("rule", completeRuleList) // as below
		_ = cmd.RegisterFlagCompletionFunc("since", completeRef)
		for name, choices := range flagChoices {
			if name == "format" && cmd.Flags().Lookup("output") != nil {
				choices = reportFormats
			}
			// This fails only for a flag that the command lacks or already completes.
			_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
		}
	}
}

func completeRule(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, r := range analyzer.Rules() {
			names = append(names, cobra.CompletionWithDesc(r.Name, r.Summary))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeRuleList completes the name after the last comma.
func completeRuleList(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	names, directive := completeRule(cmd, nil, "")
	for i := range names {
		names[i] = typed[:strings.LastIndex(typed, ",")+1] + names[i]
	}
	return names, directive
}

func completeRef(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return history.Refs(), cobra.ShellCompDirectiveNoFileComp
}
