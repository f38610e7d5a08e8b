// Package eval is the symbolic interpreter. It walks each parse tree once, takes both sides of every
// open condition, and records facts. It knows no rule. With all inputs fixed it is a plain interpreter.
//
// Its walk and eval methods mirror those of text/template's exec.go.
package eval

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/goprogram"
	"github.com/chartvet/chartvet/internal/source"
)

// A Definition is something that can be run: a file, a define, or text given to tpl.
type Definition struct {
	Name  string
	File  *source.File
	Body  *parse.ListNode // nil if its file does not parse
	Chart *chart.Chart    // nil outside a chart
	// IsCRD marks a file below crds/, which Helm installs without running it.
	IsCRD bool
	// Execution is set for an entry that a Go program is known to run.
	Execution *goprogram.Execution
}

// IsNotes reports whether Helm leaves the file's output out of the manifests.
func (d *Definition) IsNotes() bool { return strings.HasSuffix(d.Name, "NOTES.txt") }

// IsHelper reports whether it is made by a define, and not a whole file.
func (d *Definition) IsHelper() bool { return !d.IsCRD && !strings.Contains(d.Name, "/templates/") }

// IsHook reports whether it is an empty helper, which is there for a parent chart to define anew.
func (d *Definition) IsHook() bool {
	return d.Chart != nil && d.Body != nil && parse.IsEmptyTree(d.Body) && d.IsHelper()
}

// A Program is a set of definitions, resolved as Helm resolves them.
type Program struct {
	Release *chart.Release // nil for a plain template
	// Entries are what gets run, in order: a chart's files, a library's helpers, or one plain template.
	Entries     []*Definition
	Definitions map[string]*Definition
	// Files and Functions are nil for a chart.
	Files     []*source.Template
	Functions *funcs.Set
	// Go is set for templates of a Go program, whose values have Go's types.
	Go *goprogram.Set

	shadowed map[string]bool                   // names that more than one chart defines
	copies   map[*parse.ListNode][]*Definition // in a Go program, by their body
}

func newProgram(release *chart.Release, definitions int) *Program {
	return &Program{Release: release, Definitions: make(map[string]*Definition, definitions), shadowed: map[string]bool{}}
}

// TakesData reports whether the entries are given unknown data in place of Helm's root.
func (p *Program) TakesData() bool { return p.Release == nil || p.Release.Root.Library }

// PlainProgram returns the program for a template outside any chart.
func PlainProgram(t *source.Template, functions *funcs.Set) *Program {
	p := newProgram(nil, 1+len(t.Defines))
	p.Entries, p.Files, p.Functions = []*Definition{p.add(t.Path, t, nil)}, []*source.Template{t}, functions
	return p
}

// ChartProgram returns the program for a release.
func ChartProgram(release *chart.Release) *Program {
	type file struct {
		chart.Template
		owner *chart.Chart
	}
	var files []file
	definitions := 0
	release.Root.Walk(func(c *chart.Chart, _ []string) {
		for _, t := range c.Templates {
			files, definitions = append(files, file{t, c}), definitions+1+len(t.Defines)
		}
	})
	slices.SortFunc(files, func(a, b file) int {
		return cmp.Or(strings.Count(b.Name, "/")-strings.Count(a.Name, "/"), strings.Compare(b.Name, a.Name))
	})
	p := newProgram(release, definitions)
	release.Root.Walk(func(c *chart.Chart, _ []string) {
		for _, t := range c.CRDs {
			if !p.TakesData() {
				p.Entries = append(p.Entries, &Definition{Name: t.Name, File: t.File, Body: t.Body, Chart: c, IsCRD: true})
			}
		}
	})
	for _, f := range files {
		if whole := p.add(f.Name, f.Template.Template, f.owner); !p.TakesData() && !strings.HasPrefix(path.Base(f.Name), "_") {
			p.Entries = append(p.Entries, whole)
		}
	}
	for _, f := range files {
		for _, define := range f.Defines {
			if d := p.Definitions[define.Name]; p.TakesData() && f.owner == release.Root && d.Body == define.Root {
				p.Entries = append(p.Entries, d)
			}
		}
	}
	return p
}

func (p *Program) add(name string, t *source.Template, owner *chart.Chart) *Definition {
	if t.Err != nil {
		for _, intended := range t.IntendedDefines() {
			p.Definitions[intended] = &Definition{Name: intended, File: t.File, Chart: owner}
		}
	}
	for _, define := range t.Defines {
		earlier := p.Definitions[define.Name]
		if earlier != nil && earlier.Chart != owner {
			p.shadowed[define.Name] = true
		}
		if earlier == nil || !parse.IsEmptyTree(define.Root) {
			p.Definitions[define.Name] = &Definition{Name: define.Name, File: t.File, Body: define.Root, Chart: owner}
		}
	}
	p.Definitions[name] = &Definition{Name: name, File: t.File, Body: t.Body, Chart: owner}
	return p.Definitions[name]
}

// mayComeFromDependency reports whether a missing dependency may define a name.
func (p *Program) mayComeFromDependency(name string) (may bool) {
	if p.Release == nil {
		return p.Go == nil || p.Go.MoreDefinitions // the program that runs a plain template may add others
	}
	prefix, _, _ := strings.Cut(name, ".")
	named, local := false, prefix == "" // as in ".Values.name"
	p.Release.Root.Walk(func(c *chart.Chart, _ []string) {
		local = local || strings.HasPrefix(name, c.BasePath)
		for _, missing := range c.Missing {
			may, named = true, named || prefix == missing.Name || prefix == missing.Key
		}
	})
	if p.TakesData() || local || named || !may {
		return p.TakesData() || named && !local
	}
	for other, d := range p.Definitions {
		if d.Chart == p.Release.Root && strings.HasPrefix(other, prefix+".") {
			return false
		}
	}
	return true
}

// fieldNames returns the keys that the text of the templates reads: as fields, or as literals for a function that looks one up.
func (p *Program) fieldNames() map[string]bool {
	names := map[string]bool{}
	add := func(keys ...string) {
		for _, key := range keys {
			names[key] = true
		}
	}
	for _, def := range p.Definitions {
		source.Inspect(def.Body, func(node parse.Node) {
			switch node := node.(type) {
			case *parse.FieldNode:
				add(node.Ident...)
			case *parse.ChainNode:
				add(node.Field...)
			case *parse.VariableNode:
				add(node.Ident[1:]...)
			case *parse.CommandNode:
				if function, ok := node.Args[0].(*parse.IdentifierNode); !ok || !slices.Contains(readsByKey, function.Ident) {
					return
				}
				for _, arg := range node.Args {
					if literal, ok := arg.(*parse.StringNode); ok {
						add(literal.Text)
					}
				}
			}
		})
	}
	return names
}

var readsByKey = []string{"index", "get", "hasKey", "dig", "pluck", "pick"}
