package oracle

import (
	"regexp"
	"strings"

	"pgregory.net/rapid"
)

// mapForms is a grammar of templates that move nested maps around. None of them can fail.
//
// Each sort of map lives under one key only: a top holds a mid under p and a side under q, and a mid holds a low under r.
// So no map comes to contain itself, and no merge reaches one map twice, which would make it depend on Go's random order.
// The key "own" keeps nested maps from being empty: sprig's merge replaces one empty map by another, and the interpreter does not.
var mapForms = map[string]struct{ leaves, nested []string }{
	"top": {
		[]string{"$x", "$y", "$x", "$y", "$.Values.left", "$.Values.right"},
		[]string{
			`(dict "p" <mid> "q" <side>)`, `(dict "p" <mid> "k" <scalar>)`, `(omit <top> "[p|q|k]")`, `(pick <top> "p" "[q|k]")`,
			"(deepCopy <top>)", "([merge|mergeOverwrite] <top> <top>)", "([merge|mergeOverwrite] (dict) <top> <top>)",
			"(ternary <top> <top> <switch>)", `(omit <top> "none")`,
		},
	},
	"mid": {
		[]string{"$m", `(default (dict "own" 1) (<top>).p)`, `(dict "own" 1 "k" <scalar> "r" <low>)`},
		[]string{
			`(omit <mid> "[r|k]")`, `(pick <mid> "own" "r" "j")`, "(deepCopy <mid>)", "([merge|mergeOverwrite] <mid> <mid>)",
			`(omit <mid> "none")`, itemOfUniq, `(default (dict "own" 1) (first (values (pick <top> "p"))))`,
		},
	},
	"side":   {leaves: []string{`(default (dict "own" 1) (<top>).q)`, `(dict "own" 1 "[k|j]" <scalar>)`}},
	"low":    {leaves: []string{`(default (dict "own" 1) (<mid>).r)`, `(dict "own" 1 "[k|j]" <scalar>)`}},
	"inner":  {leaves: []string{"<mid>", "<mid>", "<side>", "<low>"}},
	"scalar": {leaves: []string{`"x"`, `"w"`, `"z"`, `""`}},
	"switch": {leaves: []string{"$.Values.a", "$.Values.b", "(not $.Values.a)"}},
	"test": {leaves: []string{
		"(<inner>).[k|j]", `(hasKey <inner> "[k|j]")`, `(eq (toString (<inner>).[k|j]) "[x|w|z]")`, `(hasKey <top> "[p|q|k]")`,
		`(eq (dig "p" "r" "[k|j]" "" <top>) "[x|w|z]")`, `(has "[x|w|z]" (values <inner>))`, "(eq (len (uniq (list <mid> <mid>))) 1)",
	}},
	"shown": {leaves: []string{"<top>", "<inner>", "(values <top>)", "(uniq (list <mid> <mid> <low>))", `(omit <top> "p" "k")`}},
	"write": {leaves: []string{
		`$_ := set <inner> "[k|j]" <scalar>`, `$_ := set <inner> "[k|j]" <scalar>`, `$_ := unset <inner> "[k|j]"`,
		`$_ := set <top> "p" <mid>`, `$_ := set <mid> "r" <low>`, `$_ := unset <top> "[p|q]"`,
		"$_ := [merge|mergeOverwrite] <top> <top>", "$_ := [merge|mergeOverwrite] <top> <top>", "$_ := [merge|mergeOverwrite] <mid> <mid>",
		"$[x|y] = <top>", "$m = <mid>", `$_ := include "write" (dict "to" <top> "word" <scalar>)`,
	}},
	// The body of a loop does the same to each of these, so their order does not count.
	"maps": {leaves: []string{`values (pick <top> "p" "q")`, `values (dict "p" <mid> "q" <side>)`, loopOverValues, loopOverUniq}},
	// The variables start from these, so that they share maps with each other and with the values.
	"start": {leaves: []string{
		"$.Values.[left|right]", `omit $.Values.[left|right] "[q|k]"`, `omit $.Values.[left|right] "none"`, "deepCopy $.Values.[left|right]",
		"[merge|mergeOverwrite] (dict) $.Values.left $.Values.right", `dict "p" $m "q" (dict "own" 1 "j" "z")`, `dict "p" (dict "own" 1 "k" "z" "r" (dict "own" 1))`,
	}},
}

const mapDefaults = `
left: {k: x, p: {own: 1, k: x, r: {own: 1, k: x}}, q: {own: 1, j: x}}
right: {p: {own: 1, k: w, j: w, r: {own: 1, j: w}}, q: {own: 1}}
`

// The forms that write to an item of uniq, and to one of the values of a map that the user may add keys to.
// Unless all inputs are fixed, the interpreter writes to a copy there.
const (
	itemOfUniq     = "([first|last] (uniq (list <mid> <mid>)))"
	loopOverUniq   = "uniq (list <mid> <mid> <side>)"
	loopOverValues = `values (omit <top> "k")`
)

var mapHole = regexp.MustCompile(`<[a-z]+>|\[[^]]+]`)

type mapWriter struct{ writer }

func mapPrograms(banned ...string) *rapid.Generator[program] {
	return rapid.Custom(func(t *rapid.T) program { return (&mapWriter{writer{t: t, banned: banned}}).program() })
}

// symbolicMapPrograms either remove keys or use the maps among the values, but not both:
// a key that was removed from such a map is back once that is copied or merged.
func symbolicMapPrograms(banned ...string) *rapid.Generator[program] {
	return rapid.OneOf(
		mapPrograms(append([]string{`omit <top> "[`, `omit <mid> "[`, `right] "[`, "unset"}, banned...)...),
		mapPrograms(append([]string{"left", "right"}, banned...)...),
	)
}

// program prints everything into one comment, so that no time goes into findings about YAML.
func (w *mapWriter) program() program {
	w.emit(`"# "`, `$m := dict "own" 1 "[k|j]" <scalar> "r" (dict "own" 1 "k" <scalar>)`, "$x := <start>", "$y := <start>")
	w.steps(1)
	w.emit("if <test>", "else", "end", "toJson (list $m $x $y)")
	return program{
		"_helpers.tpl": {`define "write"`, `$_ := set (default (dict "own" 1) .to.p) "j" .word`, "end"},
		"b.yaml":       w.lines,
		"a.yaml":       {`"# "`, "toJson (list $.Values.left $.Values.right)"}, // it is rendered later
	}
}

func (w *mapWriter) emit(forms ...string) {
	for _, form := range forms {
		w.lines = append(w.lines, line(w.fill(form, 2)))
	}
}

// fill fills in a form, nesting at most depth more of them.
func (w *mapWriter) fill(form string, depth int) string {
	return mapHole.ReplaceAllStringFunc(form, func(name string) string {
		if name[0] == '[' {
			return w.oneOf(strings.Split(strings.Trim(name, "[]"), "|"))
		}
		sort := mapForms[strings.Trim(name, "<>")]
		if sort.nested != nil && depth > 0 && w.below(3) == 2 {
			return w.fill(w.oneOf(sort.nested), depth-1)
		}
		return w.fill(w.oneOf(sort.leaves), depth)
	})
}

func (w *mapWriter) steps(depth int) {
	step := rapid.Custom(func(*rapid.T) bool {
		switch n := w.below(10); {
		case n < 5, n > 7 && depth == 0:
			w.emit("<write>")
		case n == 5:
			w.emit("toJson <shown>")
		case n == 6:
			w.emit("range $v := <maps>", `$_ := set $v "[k|j]" <scalar>`, "end")
		case n == 7:
			w.emit("if <test>", `"yes"`, "else", `"no"`, "end")
		default:
			w.emit("if " + w.oneOf([]string{"<switch>", "<switch>", "<test>"}))
			w.steps(depth - 1)
			if w.below(3) == 2 {
				w.emit("else")
				w.steps(depth - 1)
			}
			w.emit("end")
		}
		return true
	})
	rapid.SliceOfN(step, 1, 2+4*depth).Draw(w.t, "steps")
}
