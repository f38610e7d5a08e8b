// Package survey finds what needs no evaluation: files that do not parse, and what some Helm lacks.
package survey

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/goprogram"
	"github.com/chartvet/chartvet/internal/source"
)

// A Survey is what one walk over the parse trees finds, before anything is evaluated.
type Survey struct {
	// Constraints lists the texts that may be constraints on the cluster's version.
	Constraints []string

	Unparsed []*source.SyntaxError
	Unknown  []source.Site // functions that do not exist
	// Unloadable lists what is wrong with the files that Helm reads before any template.
	Unloadable []Unloadable
	// TooNew lists what the oldest Helm lacks.
	TooNew []Novelty

	functions *funcs.Set
	late      map[goprogram.FuncOf]source.Span
}

// A Novelty is a piece of the language that older Helm lacks.
type Novelty struct {
	At    source.Span
	What  string
	Lacks func(kube.Helm) bool
	Since kube.Helm
}

var kubeConstraint = regexp.MustCompile(`^[\s<>=!~^]*v?1\.\d`)

// Of walks the templates of a program. oldest is the oldest Helm that matters.
func Of(p *eval.Program, oldest kube.Helm) *Survey {
	s := &Survey{functions: p.Functions}
	if p.Go != nil {
		s.late = p.Go.LateFuncs
	}
	if p.Release == nil {
		for _, t := range p.Files {
			s.add(t, kube.NewestHelm)
		}
		return s
	}
	seen := map[*source.Template]bool{}
	s.Constraints = []string{p.Release.Root.KubeVersion}
	s.checkManifest(p.Release.Root)
	p.Release.Root.Walk(func(c *chart.Chart, _ []string) {
		s.checkSchema(c.Schema)
		for _, t := range c.Templates {
			if !seen[t.Template] {
				seen[t.Template] = true
				s.add(t.Template, oldest)
			}
		}
	})
	return s
}

// Unparsable returns an error if no Helm can parse the program.
func (s *Survey) Unparsable() error {
	switch {
	case s.Unparsed != nil:
		at := s.Unparsed[0].At
		return fmt.Errorf("%s:%d: the template does not parse: %s", at.File.Path, at.Line(), s.Unparsed[0].Message)
	case s.Unknown != nil:
		return fmt.Errorf("%s:%d: function %q is not defined", s.Unknown[0].File.Path, s.Unknown[0].Span().Line(), s.Unknown[0].Node)
	}
	return nil
}

func (s *Survey) add(t *source.Template, oldest kube.Helm) {
	if t.Err != nil {
		s.Unparsed = append(s.Unparsed, t.Err)
	}
	needsGo := func(minor int, what string, at source.Span) {
		if oldest.Go < minor {
			s.TooNew = append(s.TooNew, Novelty{at, what, func(h kube.Helm) bool { return h.Go < minor }, kube.FirstWithGo(minor)})
		}
	}
	t.Inspect(func(node parse.Node) {
		site := source.Site{File: t.File, Node: node}
		switch node := node.(type) {
		case *parse.IdentifierNode:
			s.addFunction(site, node.Ident, oldest)
		case *parse.StringNode:
			if strings.ContainsAny(node.Text, "<>=~^") {
				s.addConstraint(node.Text)
			}
		case *parse.CommandNode:
			if text, ok := node.Args[min(1, len(node.Args)-1)].(*parse.StringNode); ok && node.Args[0].Type() == parse.NodeIdentifier &&
				node.Args[0].String() == "semverCompare" {
				s.addConstraint(text.Text)
			}
		case *parse.BreakNode, *parse.ContinueNode:
			needsGo(kube.GoBreak, node.String(), site.Action())
		case *parse.WithNode:
			if oldest.Go < kube.GoElseWith && site.IsChained() {
				needsGo(kube.GoElseWith, "{{else with}}", site.Action())
			}
		}
		if oldest.Go < kube.GoMultilineActions && (node.Type() == parse.NodeAction || node.Type() == parse.NodeTemplate || source.BranchOf(node) != nil) &&
			strings.Contains(rawString.ReplaceAllString(site.Action().Text(), ""), "\n") {
			needsGo(kube.GoMultilineActions, "an action that spans lines", site.Action())
		}
	})
}

var rawString = regexp.MustCompile("`[^`]*`")

func (s *Survey) addConstraint(text string) {
	if kubeConstraint.MatchString(text) && !slices.Contains(s.Constraints, text) {
		s.Constraints = append(s.Constraints, text)
	}
}

// LateFunc returns where a Go program gives a function that a node names, if that is after the node is parsed. It may be nowhere.
func (s *Survey) LateFunc(name source.Site) source.Span {
	if s.late == nil || funcs.IsBuiltIn(name.Node.String()) {
		return source.Span{}
	}
	return s.late[goprogram.FuncOf{File: name.File, Name: name.Node.String()}]
}

func (s *Survey) addFunction(site source.Site, name string, oldest kube.Helm) {
	f := s.functions.Lookup(name)
	if f == nil || s.LateFunc(site).File != nil {
		s.Unknown = append(s.Unknown, site)
		return
	}
	if !oldest.AtLeast(f.Since.Major, f.Since.Minor) {
		lacks := func(h kube.Helm) bool { return !h.AtLeast(f.Since.Major, f.Since.Minor) }
		s.TooNew = append(s.TooNew, Novelty{site.Span(), "the function " + name, lacks, f.Since})
	}
}
