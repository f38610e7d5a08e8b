package analyzer

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/rules"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/posix"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/parser"
)

// export converts a rule's finding to the public form.
func (a *Analyzer) export(input *parser.Input, subject *run.Subject, f rules.Finding) Finding {
	out := Finding{Rule: f.Rule, Severity: Severity(f.Severity), Message: f.Message, Help: f.Help, Location: a.locate(f.At), Argument: f.Argument}
	for _, related := range f.Related {
		out.Related = append(out.Related, Related{related.Message, a.locate(related.At), related.Call})
	}
	for _, fix := range f.Fixes {
		out.Fixes = append(out.Fixes, exportFix(fix))
	}
	if f.Output != nil {
		out.Output = &Output{f.Output, f.BadLine}
	}
	if f.API != nil {
		out.API = &API{f.API.APIVersion, f.API.Kind}
	}
	a.maskTexts(&out)
	// The identity leaves out the working directory, line numbers and white space.
	owner, file := "", filepath.Base(f.At.File.Path)
	if release := subject.Program.Release; release != nil {
		owner, out.Versions = release.Root.Name, f.Versions
		if inChart, err := filepath.Rel(filepath.Dir(release.Root.Manifest.Path), f.At.File.Path); err == nil {
			file = filepath.ToSlash(inChart)
		}
	}
	if a.isGivenIn(f.At.File.Path) { // the chart may lie anywhere, such as in Helm's cache
		file = checkout.FromRoot(f.At.File.Path)
	}
	out.identity = fmt.Sprintf("%q %q %q %q %v", f.Rule, owner, file, strings.Fields(a.secrets.Source(f.At)), f.API)
	if f.Argument != "" {
		out.identity += " " + f.Argument
	}
	if f.Witness != nil {
		out.Witness = a.exportWitness(input, subject, f)
	}
	return out
}

func exportFix(fix rules.Fix) Fix {
	out := Fix{Title: fix.Title, Unsafe: fix.Unsafe}
	for _, edit := range fix.Edits {
		out.Edits = append(out.Edits, Edit{locate(edit.At), edit.NewText})
	}
	return out
}

func locate(at source.Span) Location {
	at = at.Written()
	l := Location{File: at.File.Path}
	l.Line, l.Column = at.File.Position(at.Start)
	l.EndLine, l.EndColumn = at.File.Position(at.End)
	l.Source = at.File.Line(l.Line).Text()
	return l
}

// isWanted reports whether a finding touches the files that were asked for.
func isWanted(input *parser.Input, f Finding) bool {
	within := func(l Location) bool {
		return slices.ContainsFunc(input.Only, func(path string) bool { return strings.HasPrefix(l.File+"/", path+"/") })
	}
	return input.Only == nil || within(f.Location) || slices.ContainsFunc(f.Related, func(r Related) bool { return within(r.Location) })
}

// isGivenIn reports whether the user's values are written in a file.
func (a *Analyzer) isGivenIn(path string) bool {
	return slices.ContainsFunc(a.given.Sources.Files(), func(file *source.File) bool { return file.Path == path })
}

func (a *Analyzer) exportWitness(input *parser.Input, subject *run.Subject, f rules.Finding) *Witness {
	replay := f.Witness.Replay
	w := &Witness{Masked: f.MaskedBy != nil, MaskedBy: a.maskEach(f.MaskedBy)}
	if replay.Helm != kube.NewestHelm {
		w.HelmVersion = replay.Helm.String()
	}
	if input.Plain() != nil {
		w.Values, _ = replay.Data[input.Plain().Path].(map[string]any)
		w.Settings = settings(w.Values)
		return w
	}
	w.KubeVersion = replay.Kube.String()
	if subject.Program.TakesData() {
		return w // Helm renders no library
	}
	values := a.secrets.Values(chart.Overlay(a.given.Values, replay.Changes))
	if len(values) > 0 {
		w.Values = values
	}
	for _, flag := range witness.Integers("", values) {
		w.Set = append(w.Set, flag.String())
	}
	w.APIVersions, w.Upgrade, w.NeedsCluster = replay.APIVersions, replay.Upgrade, f.Witness.NeedsCluster || f.OnlyOnInstall
	w.Settings = settings(a.secrets.Values(replay.Changes))
	for _, name := range replay.APIVersions {
		w.Settings = append(w.Settings, "the API "+name)
	}
	if replay.Upgrade {
		w.Settings = append(w.Settings, "an upgrade")
	}
	if !f.NoCommand {
		w.Command = posix.Shell(a.command(input, f))
	}
	return w
}

func settings(changes map[string]any) (words []string) {
	for _, flag := range witness.Flags(changes) {
		words = append(words, flag.String())
	}
	return words
}

func (a *Analyzer) command(input *parser.Input, f rules.Finding) []string {
	replay, path := f.Witness.Replay, input.Path
	if !strings.HasPrefix(path, ".") && (strings.HasPrefix(path, "-") || strings.Count(path, "/") == 1) {
		path = "./" + path // or it would read as a flag, or as repository/chart
	}
	words := []string{"helm", "template", path, "--kube-version", replay.Kube.String()}
	add := func(flag string, values ...string) {
		for _, v := range values {
			words = append(words, flag, v)
		}
	}
	if a.given.ReleaseName != "" {
		words = slices.Insert(words, 2, a.given.ReleaseName)
	}
	if a.given.Namespace != "" {
		add("--namespace", a.given.Namespace)
	}
	add("--api-versions", replay.FlagAPIs()...)
	add("--values", a.valuesFiles...)
	for _, flag := range witness.Flags(a.secrets.Values(chart.Overlay(a.inline, replay.Changes))) {
		add(flag.Name, flag.String())
	}
	if replay.Upgrade {
		words = append(words, "--is-upgrade")
	}
	if f.Emitter != nil && f.Emitter.IsCRD {
		words = append(words, "--include-crds")
	}
	if f.Emitter != nil && !f.ShowsAll {
		_, inChart, _ := strings.Cut(f.Emitter.Name, "/")
		add("--show-only", inChart)
	}
	return words
}
