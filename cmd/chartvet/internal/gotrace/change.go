package gotrace

import (
	"go/types"
	"path"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/chartvet/chartvet/internal/source"
)

// An aspect is what a call changes in a set.
type aspect uint8

const (
	ofDefinitions aspect = 1 << iota
	ofFuncs
	ofDelims
)

// A change is what one call adds to a set.
type change struct {
	call   ref
	target handle
	aspect aspect
	// isPartial is set if the rest does not say all.
	isPartial bool
	// unmatched is a pattern or a path of its files that leads to none in the module.
	unmatched string

	files  []namedText
	text   choice[*source.File] // for Parse
	funcs  map[string]*types.Signature
	delims [2]string
}

type namedText struct {
	name string
	file *source.File
}

type stray struct {
	in     *ssa.Package
	aspect aspect
}

// readChange returns a change without its target, and what that may be.
func (t *tracer) readChange(call ref) (change, choice[handle]) {
	c := change{call: call, aspect: ofDefinitions}
	switch apiName(call.call()) {
	case "Parse":
		c.text = t.texts(call.arg(1), call.value.Pos())
		c.isPartial = !c.text.isSingle()
	case "Funcs":
		c.aspect = ofFuncs
		c.funcs, c.isPartial = t.funcs(call.arg(1))
	case "Delims":
		delims, ok := t.singleStrings([]ref{call.arg(1), call.arg(2)})
		c.aspect, c.isPartial = ofDelims, !ok
		copy(c.delims[:], delims)
	case "AddParseTree":
		c.isPartial = true
	default:
		matches, unmatched := t.filesOf(call)
		c.unmatched = unmatched
		for _, m := range matches {
			c.files = append(c.files, namedText{path.Base(m.name), t.file(m.file)})
		}
		if c.isPartial = matches == nil || slices.ContainsFunc(c.files, func(f namedText) bool { return f.file == nil }); c.isPartial {
			c.files = nil // one that is missing may replace what the others define
		}
	}
	if isMethodCall(call.call()) {
		return c, t.handles(call.arg(0))
	}
	return c, t.handles(call)
}

func (t *tracer) noteChange(call ref) {
	if isExecution(call) {
		return
	}
	c, targets := t.readChange(call)
	if targets.unknown {
		t.strays[stray{call.frame.fn.Pkg, c.aspect}] = true
	}
	if !targets.isExact() { // it may be meant for only some of them
		c = change{call: call, aspect: c.aspect, isPartial: true}
	}
	switch {
	case c.aspect != ofDefinitions:
	case targets.known == nil:
		t.gap(call, "the template that it adds to is not known")
	case c.unmatched != "":
		t.gap(call, strconv.Quote(c.unmatched)+" leads to no file of the module, or to some from several of its folders")
	case c.isPartial && (c.text.unknown || c.text.known == nil):
		t.gap(call, "the text of the template is not known")
	}
	for _, c.target = range targets.known {
		t.changes[c.target.set.value] = append(t.changes[c.target.set.value], c)
	}
}

// noteLeaks takes code that is not known to add to the templates that it gets.
func (t *tracer) noteLeaks() {
	for _, leak := range t.leaked {
		if !isTemplate(leak.value.Type()) {
			continue
		}
		for _, h := range t.handles(ref{leak.value, t.root(leak.in)}).known {
			t.changes[h.set.value] = append(t.changes[h.set.value], change{target: h, aspect: ofDefinitions | ofFuncs, isPartial: true})
		}
	}
}

// filesOf returns the files that a call of ParseFiles, ParseGlob or ParseFS reads, or nil unless all are known.
func (t *tracer) filesOf(call ref) (files []match, unmatched string) {
	folders, values, complete := one(t.workingFolder(call)), []ref{call.arg(-1)}, true
	name := apiName(call.call())
	if name != "ParseGlob" {
		values, complete = t.list(call.arg(-1))
	}
	if name == "ParseFS" {
		folders = t.folders(call.arg(-2))
	}
	patterns, ok := t.singleStrings(values)
	if !complete || !ok || !folders.isSingle() {
		return nil, ""
	}
	for _, pattern := range patterns {
		found := t.glob(folders.known[0], pattern)
		if found == nil {
			return nil, pattern
		}
		if files = append(files, found...); len(files) > maxFiles {
			return nil, ""
		}
	}
	return files, ""
}
