package usage

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// words holds the names that code which was not run may read. One that ends a path is there with wholeMark too.
// A path from .Values is there as such: with each of its beginnings, and whole.
type words map[string]bool

const (
	wholeMark = "\x00"
	chartMark = "\x01" // before the name of a subchart
)

var (
	dottedPath    = regexp.MustCompile(`[\w-]*(?:\.[\w-]+)+|"[\w./-]+"`)
	indexed       = regexp.MustCompile(`index [$\w.]*\.Values[\w.]*( "[\w-]+")+`)
	declaredPaths = regexp.MustCompile(`(?:condition|parent|child)"?\s*:\s*(.*)`)
)

// mentions returns the names in what the interpreter may not have run: arms that nothing takes, operands that are skipped,
// templates in values and files, the conditions of dependencies, and the helpers that any of those names.
func mentions(program *eval.Program, facts *eval.Facts, counts func(*chart.Chart) bool) words {
	w := words{}
	for operand, evaluated := range facts.Evaluated {
		if !evaluated {
			w.addNode(operand)
		}
	}
	for _, b := range facts.Branches {
		for i, list := range []*parse.ListNode{b.Node.List, b.Node.ElseList} {
			if !b.Arms[i].Run && counts(b.In.Chart) {
				w.addNode(list)
			}
		}
	}
	for _, fault := range facts.Faults { // a read that fails was meant to succeed
		if !fault.Blameless && fault.Dot != nil {
			w.addNode(fault.At.Node)
		}
	}
	program.Release.Root.Walk(func(c *chart.Chart, _ []string) {
		for _, data := range c.Files {
			if counts(c) && bytes.Contains(data, []byte(".Values")) {
				w.addActions(&source.File{Text: string(data)})
			}
		}
		w.addDeclarations(c)
		w[chartMark+c.Name] = c != program.Release.Root
	})
	w.addTemplatesIn(program.Release.Values)
	for added, again := map[string]bool{}, true; again; {
		again = false
		for name, d := range program.Definitions {
			if w[name] && !added[name] {
				added[name], again = true, true
				w.addNode(d.Body)
			}
		}
	}
	return w
}

func (w words) addNode(node parse.Node) {
	isPart := map[parse.Node]bool{}
	source.Inspect(node, func(n parse.Node) {
		switch n := n.(type) {
		case *parse.CommandNode:
			if n.Args[0].String() == "index" && indexed.MatchString(n.String()) {
				w.add(n.String())
				for _, arg := range n.Args {
					isPart[arg] = true
				}
			}
		case *parse.FieldNode, *parse.VariableNode, *parse.ChainNode, *parse.StringNode:
			if !isPart[n] {
				w.add(n.String())
			}
		}
	})
}

func (w words) addActions(file *source.File) {
	for _, action := range file.Actions() {
		w.add(action.Text())
	}
}

func (w words) addTemplatesIn(v any) {
	switch v := v.(type) {
	case string:
		if strings.Contains(v, "{{") {
			w.addActions(&source.File{Text: v})
		}
	case []any:
		for _, item := range v {
			w.addTemplatesIn(item)
		}
	case map[string]any:
		for key, entry := range v {
			w.addTemplatesIn(key)
			w.addTemplatesIn(entry)
		}
	}
}

func (w words) addDeclarations(c *chart.Chart) {
	for _, file := range []*source.File{c.Manifest, c.Requirements} {
		if file == nil {
			continue
		}
		for _, m := range declaredPaths.FindAllStringSubmatch(file.Text, -1) {
			for path := range strings.SplitSeq(m[1], ",") {
				w.add("." + strings.Trim(path, ` "'`))
			}
		}
	}
}

func (w words) add(code string) {
	code = indexed.ReplaceAllStringFunc(code, func(call string) string {
		return strings.NewReplacer(`" "`, ".", ` "`, ".", `"`, "").Replace(strings.TrimPrefix(call, "index "))
	})
	for _, path := range dottedPath.FindAllString(code, -1) {
		path = strings.Trim(path, `"`)
		names := strings.Split(path, ".")
		if i := slices.Index(names, "Values"); i >= 0 && i < len(names)-1 {
			for end := i + 2; end <= len(names); end++ {
				w["."+strings.Join(names[i:end], ".")] = true
			}
			w[wholeMark+"."+strings.Join(names[i:], ".")] = true
			continue
		}
		for _, name := range append(names, path) {
			w[name] = true
		}
		w[wholeMark+names[len(names)-1]] = true
	}
}

// cover reports whether such code may read a key of a map, or use that map or one above it as a whole.
func (w words) cover(parent *value.Slot, name string) bool {
	if w.name(parent, name) {
		return true
	}
	for slot := parent; slot != nil; slot = slot.Parent {
		if w[wholeMark+strings.TrimPrefix(slot.Key, ".")] || w.hasPath(wholeMark, slot.Path()) {
			return true
		}
	}
	return false
}

// name reports whether such code may read a key of a map by its name.
func (w words) name(parent *value.Slot, name string) bool {
	return w[name] || w.hasPath("", append(parent.Path(), name))
}

// hasPath allows for the keys that a subchart does not see.
func (w words) hasPath(mark string, path []string) bool {
	for i := range path {
		if w[mark+".Values."+strings.Join(path[i:], ".")] {
			return true
		}
		if !w[chartMark+path[i]] {
			break
		}
	}
	return false
}
