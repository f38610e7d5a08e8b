package symbols

import (
	"slices"
	"text/template/parse"

	"github.com/chartvet/chartvet/internal/source"
)

// Helpers that hand each other ever new arguments would take exponential time. Past these limits, calls are not followed.
const (
	maxCallDepth = 32
	maxSteps     = 500_000
)

// A walker fills an index.
type walker struct {
	*Index
	focus   *source.File
	helpers map[string][]helper
	records map[string]*symbol
	called  map[*parse.Tree]bool
	visited map[visit]bool
	active  []*parse.Tree
	steps   int
}

type helper struct {
	file *source.File
	tree *parse.Tree
}

type visit struct {
	tree     *parse.Tree
	argument *symbol
}

func newWalker(focus *source.Template) *walker {
	w := &walker{
		Index:   &Index{values: &symbol{}, defines: map[string][]source.Span{}, calls: map[string][]source.Span{}},
		helpers: map[string][]helper{}, records: map[string]*symbol{}, called: map[*parse.Tree]bool{}, visited: map[visit]bool{},
	}
	if focus != nil {
		w.focus = focus.File
	}
	return w
}

// A frame is the walk through one file or helper.
type frame struct {
	*walker
	file      *source.File
	root      meanings // of the chart whose file led here
	variables []variable
}

type variable struct {
	name  string
	value meanings
}

func (w *walker) enter(file *source.File, body *parse.ListNode, root, dot meanings) {
	f := frame{w, file, root, []variable{{"$", dot}}}
	f.walk(dot, body)
}

func (w *walker) refer(r Reference) {
	if r.At.File == w.focus {
		w.focused = append(w.focused, r)
	}
}

func (f *frame) span(start, length int) source.Span {
	return source.Span{File: f.file, Start: start, End: min(start+length, len(f.file.Text))}
}

func (f *frame) walk(dot meanings, list *parse.ListNode) {
	if list == nil {
		return
	}
	defer f.pop(len(f.variables))
	for _, node := range list.Nodes {
		f.steps++
		switch n := node.(type) {
		case *parse.ActionNode:
			if value := f.evalPipeline(dot, n.Pipe); len(n.Pipe.Decl) == 0 {
				useWhole(value)
			}
		case *parse.TemplateNode:
			f.call(n.Name, f.span(int(n.Pos), len(n.Name)+len(`""`)), f.evalPipeline(dot, n.Pipe))
		case *parse.IfNode, *parse.WithNode, *parse.RangeNode:
			f.walkBranch(dot, source.BranchOf(n))
		}
	}
}

func (f *frame) pop(mark int) { f.variables = f.variables[:mark] }

func (f *frame) walkBranch(dot meanings, b *parse.BranchNode) {
	defer f.pop(len(f.variables))
	value := f.evalPipeline(dot, b.Pipe)
	switch b.NodeType {
	case parse.NodeIf:
		value = dot
	case parse.NodeRange:
		value = value.field(Item)
		for i, declared := range b.Pipe.Decl {
			if v := f.variable(declared.Ident[0]); i == len(b.Pipe.Decl)-1 {
				v.value = value
			} else {
				v.value = nil // the index or the key
			}
		}
	}
	f.walk(value, b.List)
	f.walk(dot, b.ElseList)
}

// variable returns a stand-in for one that is out of scope, which Go's parser lets pass in an else.
func (f *frame) variable(name string) *variable {
	for i, v := range slices.Backward(f.variables) {
		if v.name == name {
			return &f.variables[i]
		}
	}
	return &variable{}
}

// call walks a helper once for each thing that its argument may be.
func (f *frame) call(name string, at source.Span, argument meanings) {
	f.calls[name] = append(f.calls[name], at)
	f.refer(Reference{At: at, Helper: name})
	if f.helpers[name] == nil {
		useWhole(argument)
	}
	if argument == nil {
		argument = meanings{nil}
	}
	for _, h := range f.helpers[name] {
		for _, s := range argument {
			if f.visited[visit{h.tree, s}] || slices.Contains(f.active, h.tree) || len(f.active) >= maxCallDepth || f.steps > maxSteps {
				continue
			}
			f.visited[visit{h.tree, s}], f.called[h.tree] = true, true
			var dot meanings
			if s != nil {
				dot = meanings{s}
			}
			f.active = append(f.active, h.tree)
			f.enter(h.file, h.tree.Root, f.root, dot)
			f.active = f.active[:len(f.active)-1]
		}
	}
}

func useWhole(value meanings) {
	for _, s := range value {
		if s.record == nil {
			s.whole = true
		}
	}
}
