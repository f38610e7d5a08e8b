package gotrace

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"golang.org/x/tools/go/ssa"

	"github.com/chartvet/chartvet/internal/goprogram"
	"github.com/chartvet/chartvet/internal/source"
)

// setsOf returns what the set that a call makes may hold.
// Its alternatives are exact if they differ only by a choice of text, or by callers of the function that uses the set.
func (t *tracer) setsOf(made ref, user *frame) (sets choice[*goprogram.Set]) {
	instances := t.instances(made)
	sets = flatMap(choice[ref]{known: instances}, func(instance ref) choice[*goprogram.Set] {
		layers, ok := t.layers(instance, maxNesting)
		var choices []change
		for _, c := range slices.Concat(layers...) {
			if c.text.count() > 1 {
				choices = append(choices, c)
			}
		}
		if len(choices) != 1 {
			return one(t.assemble(instance, layers, !ok, nil))
		}
		return flatMap(choices[0].text, func(text *source.File) choice[*goprogram.Set] { return one(t.assemble(instance, layers, !ok, text)) })
	})
	sets.mixed = sets.mixed || len(instances) > 1 && made.frame.root() != user.root()
	return sets
}

// instances tells apart the callers that the changes to a set tell apart.
func (t *tracer) instances(made ref) []ref {
	all := []ref{made}
	for _, c := range t.changes[made.value] {
		deeper := c.target.set
		if !deeper.overlaps(made) || slices.ContainsFunc(all, func(r ref) bool { return r.overlaps(deeper) && r.frame.detail >= deeper.frame.detail }) {
			continue
		}
		all = append(slices.DeleteFunc(all, deeper.overlaps), deeper)
	}
	return all
}

// layers returns the changes to the sets that one is cloned from, and last its own. It reports whether it found all those sets.
func (t *tracer) layers(instance ref, limit int) (layers [][]change, complete bool) {
	if complete = true; apiName(instance.call()) == "Clone" {
		parents := t.handles(instance.arg(0))
		if complete = limit > 0 && parents.isSingle() && len(t.instances(parents.known[0].set)) == 1; complete {
			layers, complete = t.layers(t.instances(parents.known[0].set)[0], limit-1)
		}
	}
	var own []change
	for _, c := range t.changes[instance.value] {
		if c.target.set.overlaps(instance) {
			own = append(own, c)
		}
	}
	return append(layers, own), complete
}

// An assembly is a set in the making.
type assembly struct {
	*tracer
	*goprogram.Set
	delims [2]string
	// hasDelims is set if those are certain.
	hasDelims bool
	// definers has the change that gave each definition of the current layer.
	definers map[string]change
	// earlyFuncs has the functions of the layers before the current one, and mayHaveEarlyFuncs is set if there may be others.
	earlyFuncs        map[string]*types.Signature
	mayHaveEarlyFuncs bool
}

// assemble returns the same set for the same content. chosen, if set, is the text of the one change that has several.
func (t *tracer) assemble(instance ref, layers [][]change, isPartial bool, chosen *source.File) *goprogram.Set {
	strays := func(a aspect) bool { return isPartial || t.strays[stray{instance.frame.fn.Pkg, a}] }
	a := assembly{tracer: t, hasDelims: !strays(ofDelims), Set: &goprogram.Set{
		Definitions: map[string]goprogram.Definition{}, Funcs: map[string]*types.Signature{}, MoreDefinitions: strays(ofDefinitions), MoreFuncs: strays(ofFuncs),
		LateFuncs: map[goprogram.FuncOf]source.Span{},
	}}
	for _, layer := range layers {
		a.definers, a.earlyFuncs, a.mayHaveEarlyFuncs = map[string]change{}, maps.Clone(a.Funcs), a.MoreFuncs
		a.addFuncs(layer)
		for _, c := range layer {
			if c.aspect&ofDefinitions != 0 {
				a.addDefinitions(c, layer, chosen)
			}
		}
		a.delims, a.hasDelims = a.delimsFor(change{}, layer)
	}
	key := a.content()
	if t.sets[key] == nil {
		t.sets[key], t.program.Sets = a.Set, append(t.program.Sets, a.Set)
	}
	return t.sets[key]
}

// delimsFor returns the delimiters that a change of a layer parses with, and whether they are certain.
func (a *assembly) delimsFor(c change, layer []change) (delims [2]string, ok bool) {
	delims, ok = a.delims, a.hasDelims
	isSet := false
	for _, other := range layer {
		if other.aspect != ofDelims || precedes(c.call, other.call) {
			continue
		}
		// Each template has its own, which it takes from the one that makes it.
		isForAll := other.target.set.call() == c.target.set.value && a.isFirstOf(other.target)
		ok = ok && !other.isPartial && (!isSet || delims == other.delims) && (c.call.value == nil || isForAll || other.target.name == c.target.name)
		delims, isSet = other.delims, true
	}
	return delims, ok
}

// isFirstOf reports whether a handle is the one that its set started with.
func (t *tracer) isFirstOf(h handle) bool { return slices.Contains(t.handles(h.set).known, h) }

func (a *assembly) addDefinitions(c change, layer []change, chosen *source.File) {
	a.MoreDefinitions = a.MoreDefinitions || c.isPartial
	files := c.files
	if c.text.isSingle() {
		files = []namedText{{c.target.name, c.text.known[0]}}
	} else if chosen != nil && slices.Contains(c.text.known, chosen) {
		files = []namedText{{c.target.name, chosen}}
	}
	delims, hasDelims := a.delimsFor(c, layer)
	for _, f := range files {
		var t *source.Template
		if hasDelims {
			t = a.parse(delimited{f.file, delims[0], delims[1]})
		}
		if t == nil || t.Err != nil && c.isPartial { // one of several texts may be only a part
			a.gap(c.call, "the delimiters are not known, or the text is past a limit or only a part")
			a.MoreDefinitions = true
			continue
		}
		if !slices.Contains(a.Files, t) {
			a.Files = append(a.Files, t)
		}
		a.noteLateFuncs(t.File, c, layer)
		a.MoreDefinitions = a.MoreDefinitions || t.Err != nil || isNameless(f.name)
		a.define(c, f.name, goprogram.Definition{File: t.File, Body: t.Body})
		for _, define := range t.Defines {
			a.define(c, define.Name, goprogram.Definition{File: t.File, Body: define.Root})
		}
	}
}

// define lets the later of two definitions win, unless it is empty. If their order is not certain, the name's meaning is unknown.
func (a *assembly) define(c change, name string, d goprogram.Definition) {
	old, exists := a.Definitions[name]
	earlier, inLayer := a.definers[name]
	switch {
	case exists && (isBlank(d) || d == old):
		return
	case inLayer && !isBlank(old) && earlier.call != c.call && (old.Body == nil || !a.replaces(c.call, earlier.call)):
		d.Body = nil
	}
	a.Definitions[name], a.definers[name] = d, c
}

func isBlank(d goprogram.Definition) bool { return d.Body != nil && parse.IsEmptyTree(d.Body) }

// replaces reports whether a call comes after another on all ways to it, with no execution in its function before it.
func (t *tracer) replaces(later, earlier ref) bool {
	for _, call := range t.templateCalls[later.frame.fn] {
		if other := later.with(call); isExecution(other) && !precedes(later, other) {
			return false
		}
	}
	return precedes(earlier, later)
}

func precedes(first, second ref) bool {
	if first.value == nil || second.value == nil || first.frame.fn != second.frame.fn || first.frame.caller != second.frame.caller || first.frame.site != second.frame.site {
		return false
	}
	a, b := first.call(), second.call()
	if a.Block() != b.Block() {
		return a.Block().Dominates(b.Block())
	}
	return slices.Index(a.Block().Instrs, ssa.Instruction(a)) < slices.Index(a.Block().Instrs, ssa.Instruction(b))
}

func (a *assembly) content() string {
	var key strings.Builder
	var late []string
	for function := range a.LateFuncs {
		late = append(late, fmt.Sprintf("%p %q", function.File, function.Name))
	}
	slices.Sort(late)
	fmt.Fprintln(&key, a.MoreDefinitions, a.MoreFuncs, late)
	for _, t := range a.Files {
		fmt.Fprintf(&key, "%p\n", t)
	}
	for _, name := range slices.Sorted(maps.Keys(a.Definitions)) {
		fmt.Fprintf(&key, "%q %p\n", name, a.Definitions[name].Body)
	}
	for _, name := range slices.Sorted(maps.Keys(a.Funcs)) {
		fmt.Fprintf(&key, "%q %p\n", name, a.Funcs[name])
	}
	return key.String()
}
