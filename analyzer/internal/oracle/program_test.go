package oracle

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// A program is a generated chart, by file. It has one action a line, so that a line number names the action.
type program map[string][]line

// A line is an action without its braces.
type line string

// Only planted actions can fail. They neither print nor write, so the rest runs the same without them.
const plantedPrefix = "$planted := "

func (l line) isPlanted() bool { return strings.HasPrefix(string(l), plantedPrefix) }

func (l line) opensArm() bool {
	return slices.Contains([]string{"if", "with", "range", "else"}, l.keyword())
}

func (l line) keyword() string { return strings.Fields(string(l))[0] }

func (p program) at(at place) line { return p[at.file][at.line-1] }

// chart returns the files, with each line passed through edit.
func (p program) chart(edit func(at place, l line) string) files {
	c := files{"Chart.yaml": chartYAML("demo"), "values.yaml": generatedDefaults}
	for name, lines := range p {
		for i, l := range lines {
			c[path.Join("templates", name)] += edit(place{name, i + 1}, l) + "\n"
		}
	}
	return c
}

func asWritten(_ place, l line) string { return "{{- " + string(l) + " }}" }

func (p program) String() string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(p)) {
		for i, l := range p[name] {
			fmt.Fprintf(&b, "%s:%d\t%s\n", name, i+1, asWritten(place{}, l))
		}
	}
	return b.String()
}
