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
	for _, at := range file.Actions() {
		if body, ok := at.Comment(); ok {
			comments = append(comments, comment{at, body})
		} else {
			actions = append(actions, at)
		}
	}
	all := parseAll(comments, actions)
	for _, d := range parseAll(hashComments(file), nil) {
		if _, inAction := slices.BinarySearchFunc(file.Actions(), d.At.Start, compareWithOffset); !inAction {
			d.Problem, d.Help = "in a template, a # comment is output", "write {{/* "+forLine+exampleArgs+" */}}"
			all = append(all, d)
		}
	}
	return all
}

func compareWithOffset(s source.Span, offset int) int {
	return min(s.End-1-offset, 0) + max(s.Start-offset, 0)
}

// InYAML returns the directives of a file such as Chart.yaml or values.yaml.
func InYAML(file *source.File) []Directive {
	if !strings.Contains(file.Text, prefix) {
		return nil
	}
	var root yaml.Node
	_ = yaml.Unmarshal([]byte(file.Text), &root) // Helm has read the file, and at worst a string is taken for a comment
	scalars := strings.Join(scalarsWithPrefix(&root), "\n")
	return slices.DeleteFunc(parseAll(hashComments(file), nil), func(d Directive) bool {
		return strings.Contains(scalars, strings.TrimRight(d.At.Text(), ` "'`))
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

func scalarsWithPrefix(n *yaml.Node) (texts []string) {
	if strings.Contains(n.Value, prefix) {
		return []string{n.Value}
	}
	for _, child := range n.Content {
		texts = append(texts, scalarsWithPrefix(child)...)
	}
	return texts
}
