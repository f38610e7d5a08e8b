package oracle

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// In the forms below, <bool> and <text> stand for another expression, <test> for one of any type, and [a|b] for a choice.
var (
	boolLeaves = []string{
		"$.Values.a", "$.Values.b", `(eq $.Values.mode "[x|y|z]")`, "(not $.Values.a)", `(ne $.Values.mode "[x|y]")`,
		`(semverCompare "[>=|<]1.[21|25]-0" $.Capabilities.KubeVersion.Version)`, `(hasKey $.Values "opt")`,
		"([gt|eq|le] (int $.Values.count) [1|2])", `($.Capabilities.APIVersions.Has "policy/v1beta1")`,
		`(has $.Values.mode (list "y" "z"))`, "(empty $.Values.items)",
	}
	boolForms = []string{
		"(and <bool> <bool>)", "(or <bool> <bool>)", "(not <test>)", `([eq|ne] <text> "[x|y]")`, "(ternary <bool> <bool> <bool>)",
	}
	textLeaves = []string{"$.Values.mode", `"x"`, `"y"`}
	textForms  = []string{"(ternary <text> <text> <bool>)", `(default "x" (ternary "" <text> <bool>))`, `(printf "%s" <text>)`}
	testLeaves = []string{"$.Values.opt", "$.Values.items", "($.Values.opt).port"}
	testForms  = []string{"(and <test> <test>)", "(or <test> <test>)", "(default <test> <test>)"}
	failures   = []string{
		"$.Values.opt.port", "(eq $.Values.count 1)", `(eq $.Values.a "true")`, "(gt $.Values.count 1.0)", ".Release.Name",
		"(lt $.Values.mode 1)", "(upper $.Values.count)", `(include "absent" $)`, `(eq (ternary 1 "one" <bool>) 1)`,
	}
)

// A scope lists the forms that the variables and helpers in reach add.
type scope struct{ bools, texts, tests, failures, statements []string }

func (s scope) and(more scope) scope {
	return scope{
		slices.Concat(s.bools, more.bools), slices.Concat(s.texts, more.texts), slices.Concat(s.tests, more.tests),
		slices.Concat(s.failures, more.failures), slices.Concat(s.statements, more.statements),
	}
}

var (
	everywhere = scope{
		bools: boolLeaves, texts: textLeaves, tests: testLeaves, failures: failures,
		statements: []string{"<text>", `$_ := set $.Values "mode" "[y|z]"`, `$_ := set $.Values "b" <bool>`},
	}
	inList       = scope{bools: []string{`(eq (toString $item) "p")`}, statements: []string{"$item"}}
	afterHelpers = scope{
		tests: []string{`(include "ofRoot" $)`},
		texts: []string{`(include "ofRoot" $)`},
		statements: []string{
			`template "ofRoot" $`, `include "ofDict" (dict "Values" $.Values "Capabilities" $.Capabilities "Release" $.Release "flag" <bool>)`,
		},
	}
	declarations = []struct {
		form string
		adds scope
	}{
		{"$flag := <bool>", scope{bools: []string{"$flag"}, statements: []string{"$flag = <bool>"}}},
		{"$word := <text>", scope{texts: []string{"$word"}, statements: []string{"$word = <text>"}}},
		{`$mixed := "one"`, scope{failures: []string{`(eq $mixed "one")`}, statements: []string{"$mixed = 1"}}},
		{"$map := dict", scope{
			bools: []string{`(hasKey $map "inner")`}, failures: []string{"$map.inner.key"},
			statements: []string{`$_ := set $map "inner" (dict "key" 1)`, `$_ := unset $map "inner"`},
		}},
		{"$list := list", scope{
			tests: []string{"$list"}, bools: []string{`(has "x" $list)`}, failures: []string{"(index $list 0)"},
			statements: []string{"$list = append $list <text>"},
		}},
	}
)

// A writer generates one file.
type writer struct {
	t *rapid.T
	// banned lists what no form may mention.
	banned []string
	lines  []line
}

// Each program reads only some of the inputs. That keeps enumeration short, and makes its conditions bear on each other.
const inputsPerProgram = 3

var inputNames = []string{".Values.a", ".Values.b", ".Values.mode", ".Values.count", "opt", ".Values.items", ".Capabilities."}

func generateProgram(t *rapid.T) program {
	helpers := &writer{t: t, banned: slices.Clone(inputNames)}
	for range inputsPerProgram {
		i := helpers.below(len(helpers.banned))
		helpers.banned = slices.Delete(helpers.banned, i, i+1)
	}
	helpers.define("ofRoot", everywhere)
	helpers.define("ofDict", everywhere.and(scope{bools: []string{"$.flag"}}))
	p := program{"_helpers.tpl": helpers.lines}
	for _, name := range []string{"b.yaml", "a.yaml"}[:1+helpers.below(2)] {
		w := &writer{t: t, banned: helpers.banned}
		w.block(everywhere.and(afterHelpers), 2)
		p[name] = w.lines
	}
	return p
}

// below draws evenly. rapid's integers favour small ones, which would starve the forms at the end of each list.
func (w *writer) below(n int) int {
	drawn := 0
	for span := 1; span < 4*n; span *= 2 {
		if drawn *= 2; rapid.Bool().Draw(w.t, "bit") {
			drawn++
		}
	}
	return drawn % n
}

func (w *writer) oneOf(forms []string) string {
	forms = slices.DeleteFunc(slices.Clone(forms), func(form string) bool {
		return slices.ContainsFunc(w.banned, func(word string) bool { return strings.Contains(form, word) })
	})
	if len(forms) == 0 {
		return w.oneOf(boolLeaves)
	}
	return forms[w.below(len(forms))]
}

func (w *writer) add(form string, s scope) {
	w.lines = append(w.lines, line(w.expand(form, s, 2)))
}

// expand fills in a form, nesting at most depth more of them.
func (w *writer) expand(form string, s scope, depth int) string {
	return hole.ReplaceAllStringFunc(form, func(name string) string {
		if name[0] == '[' {
			return w.oneOf(strings.Split(strings.Trim(name, "[]"), "|"))
		}
		leaves, nested := s.bools, boolForms
		if name == "<text>" {
			leaves, nested = s.texts, textForms
		} else if name == "<test>" && w.below(3) == 2 {
			leaves, nested = s.tests, testForms
		}
		if depth > 0 && w.below(3) == 2 {
			return w.expand(w.oneOf(nested), s, depth-1)
		}
		return w.expand(w.oneOf(leaves), s, 0)
	})
}

var hole = regexp.MustCompile(`<(bool|text|test)>|\[[^]]+]`)

func (w *writer) define(name string, s scope) {
	w.add(fmt.Sprintf("define %q", name), s)
	w.block(s, 1)
	w.add("end", s)
}

// block draws its statements as a slice, so that rapid can drop single ones when it shrinks a failure.
func (w *writer) block(s scope, depth int) {
	statement := rapid.Custom(func(*rapid.T) bool {
		s = w.statement(s, depth)
		return true
	})
	rapid.SliceOfN(statement, 1, 2+depth).Draw(w.t, "block")
}

// statement returns the scope of what follows it.
func (w *writer) statement(s scope, depth int) scope {
	switch n := w.below(20); {
	case n < 4:
		w.add(w.oneOf(s.statements), s)
	case n < 6:
		w.plant(s)
	case n < 9:
		d := declarations[w.below(len(declarations))]
		w.add(d.form, s)
		for range 3 { // or the variable would seldom be used
			s = s.and(d.adds)
		}
	case n < 10:
		w.add(`$_ := and <bool> <bool> (fail "refused")`, s)
	case depth == 0:
		w.add(w.oneOf(s.statements), s)
	default:
		w.branch(s, depth-1)
	}
	return s
}

func (w *writer) plant(s scope) {
	outer := w.banned
	w.banned = append(slices.Clone(outer), "ofRoot") // the helper may write or refuse
	w.add(plantedPrefix+fmt.Sprintf(w.oneOf([]string{"%s", "and <test> %s", "or <test> %s"}), w.oneOf(s.failures)), s)
	w.banned = outer
}

func (w *writer) branch(s scope, depth int) {
	inner, keyword := s, w.oneOf([]string{"if", "if", "if", "with", "range"})
	if keyword == "range" {
		w.add("range $item := "+w.oneOf([]string{"$.Values.items", `list "p" "q"`}), s)
		inner = s.and(inList)
	} else {
		w.add(keyword+" <test>", s)
	}
	if keyword == "range" && w.below(3) == 2 {
		w.add("if <test>", inner)
		w.add("[break|continue]", inner)
		w.add("end", inner)
	}
	w.block(inner, depth)
	if keyword != "range" && w.below(4) == 3 {
		w.add("else "+keyword+" <test>", s)
		w.block(s, depth)
	}
	if w.below(2) == 1 {
		w.add("else", s)
		w.block(s, depth)
	}
	w.add("end", s)
}
