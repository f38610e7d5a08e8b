package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/chartvet/chartvet/internal/source"
)

// printedUndeclared finds the fields that come out empty, as they are no more than a key that values.yaml lacks.
func (p *Pass) printedUndeclared() (findings []Finding) {
	if !p.knowsAllReads() {
		return nil
	}
	tested := sync.OnceValue(p.testedNames)
	for _, read := range p.absentReads() {
		action := read.ReadAt.Action()
		line := strings.TrimSpace(action.File.Line(action.Line()).Text())
		if read.Parent.Parent == nil || read.Defaulted || slices.Contains(tested(), read.Key) || !emptyField.MatchString(line) || !isSpeltOut(read) ||
			p.isShown(read) || p.failsAt(read) || p.hasFlawAt(action) || slices.ContainsFunc(p.misspellings(), func(m misspelling) bool { return m.read == read }) {
			continue
		}
		findings = append(findings, Finding{
			Severity: Warning, At: read.ReadAt.Span(), Help: "read the key that is meant, or add this one to values.yaml",
			Message: fmt.Sprintf("values.yaml has no %s, so this field comes out empty", read),
		})
	}
	return findings
}

// testedNames returns the keys that the conditions of the chart name.
func (p *Pass) testedNames() (names []string) {
	for _, b := range p.Finder.Facts.Branches {
		source.Inspect(b.Node.Pipe, func(node parse.Node) {
			if literal, ok := node.(*parse.StringNode); ok {
				names = append(names, literal.Text)
			} else if path := namesOf(node); path != nil {
				names = append(names, path[len(path)-1])
			}
		})
	}
	return names
}

var emptyField = regexp.MustCompile(`^(- )?\w+: \{\{ *[$.\w]+ *(\| *quote *)?\}\}$`)
