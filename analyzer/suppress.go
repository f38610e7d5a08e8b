package analyzer

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/rules"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/directive"
	"github.com/chartvet/chartvet/internal/given"
	"github.com/chartvet/chartvet/internal/near"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/parser"
)

// A commented file has chartvet:ignore comments.
type commented struct {
	directives []directive.Directive
	// own is set if the user maintains the file, and alone if no other chart can have findings in it.
	own, alone bool
}

// suppress drops the findings that comments ask to ignore, and adds a note for each comment that drops none.
func suppress(findings []rules.Finding, files []commented, degraded []*eval.Definition) []rules.Finding {
	all := slices.Clone(findings) // two comments may cover one finding
	var notes []rules.Finding
	for _, file := range files {
		for _, d := range file.directives {
			for _, rule := range d.Rules {
				hides := func(f rules.Finding) bool {
					return f.Rule == rule && f.At.File.Path == d.At.File.Path && f.At.File.Text == d.At.File.Text && d.Covers(f.At.Line())
				}
				findings = slices.DeleteFunc(findings, hides)
				if d.Problem != "" || !file.own || slices.ContainsFunc(all, hides) {
					continue
				}
				if !slices.Contains(ruleNames(), rule) {
					notes = append(notes, unknownRuleNote(d, rule))
				} else if file.alone && !slices.ContainsFunc(degraded, func(e *eval.Definition) bool { return e.File == d.At.File }) {
					notes = append(notes, suppressionNote(d, "it covers no "+rule+" finding", "remove it, or move it to the line of the finding"))
				}
			}
			if d.Problem != "" && file.own {
				notes = append(notes, suppressionNote(d, d.Problem, d.Help))
			}
		}
	}
	return append(findings, notes...)
}

func commentedFiles(input *parser.Input, release *chart.Release, values given.Stack) (files []commented) {
	if release == nil {
		return []commented{{directive.InTemplate(input.Plain().File), true, true}}
	}
	release.Root.Walk(func(c *chart.Chart, _ []string) {
		below, err := filepath.Rel(path.Dir(release.Root.Manifest.Path), c.Manifest.Path)
		alone := err == nil && filepath.IsLocal(below) && !c.Library
		for _, t := range c.Templates {
			files = append(files, commented{directive.InTemplate(t.File), !c.ThirdParty, alone})
		}
		for _, t := range c.CRDs {
			files = append(files, commented{directive.InYAML(t.File), !c.ThirdParty, alone})
		}
		for _, file := range []*source.File{c.Manifest, c.Requirements, c.ValuesFile} {
			if file != nil {
				files = append(files, commented{directive.InYAML(file), !c.ThirdParty, alone})
			}
		}
	})
	for _, file := range values.Files() {
		if own := release.Root.ValuesFile; own == nil || own.Path != file.Path {
			files = append(files, commented{directive.InYAML(file), true, false})
		}
	}
	return files
}

func ruleNames() (names []string) {
	for _, r := range rules.All() {
		names = append(names, r.Name)
	}
	return names
}

func unknownRuleNote(d directive.Directive, rule string) rules.Finding {
	help := "'chartvet rules' lists the rules"
	if meant := near.Name(rule, ruleNames()); meant != "" {
		help = "did you mean " + meant + "?"
	}
	return suppressionNote(d, fmt.Sprintf("no rule is named %q", rule), help)
}

func suppressionNote(d directive.Directive, cause, help string) rules.Finding {
	return rules.Finding{Rule: rules.UnusedSuppression.Name, Severity: rules.Note, At: d.At, Message: "this suppression has no effect: " + cause, Help: help}
}
