package directive

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/internal/source"
)

var hashComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(#+([^\r\n]*))|[ \t](#+[ \t]*(` + prefix + `[^\r\n]*))`)
})

// InTemplate returns the directives of a Go template.
func InTemplate(file *source.File) []Directive {
	if !strings.Contains(file.Text, prefix) {
		return nil
	}
	var comments []comment
	var actions []source.Span
	// The file's parse tree will not do: it has no comments, and a file that does not parse has none.
	for at := range file.ActionsFrom(0) {
		if body, ok := at.Comment(); ok {
			comments = append(comments, comment{at, body})
		} else {
			actions = append(actions, at)
		}
	}
	all := parseAll(comments, actions)
	for _, d := range parseAll(hashComments(file), nil) {
		holds := func(s source.Span) bool { return s.Start <= d.At.Start && d.At.Start < s.End }
		if !slices.ContainsFunc(actions, holds) && !slices.ContainsFunc(comments, func(c comment) bool { return holds(c.Span) }) {
			d.Problem, d.Help = "in a template, a # comment is output", "write {{/* "+forLine+exampleArgs+" */}}"
			all = append(all, d)
		}
	}
	return all
}

// InYAML returns the directives of a file such as Chart.yaml or values.yaml.
func InYAML(file *source.File) []Directive {
	if !strings.Contains(file.Text, prefix) {
		return nil
	}
	var root yaml.Node
	_ = yaml.Unmarshal([]byte(file.Text), &root) // Helm has read the file, and at worst a string is taken for a comment
	return slices.DeleteFunc(parseAll(hashComments(file), nil), func(d Directive) bool {
		return inScalar(&root, strings.TrimRight(d.At.Text(), ` "'`))
	})
}

// hashComments returns the lines that are comments, and the directives that follow code.
func hashComments(file *source.File) (comments []comment) {
	for _, m := range hashComment().FindAllStringSubmatchIndex(file.Text, -1) {
		if m[2] < 0 {
			m = m[4:]
		}
		comments = append(comments, comment{source.Span{File: file, Start: m[2], End: m[3]}, file.Text[m[4]:m[5]]})
	}
	return comments
}

func inScalar(n *yaml.Node, text string) bool {
	return strings.Contains(n.Value, text) || slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return inScalar(child, text) })
}
