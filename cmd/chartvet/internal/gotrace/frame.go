package gotrace

import (
	"cmp"

	"golang.org/x/tools/go/ssa"
)

// A frame is a function with some of the calls that lead to it. Equal frames are one and the same.
type frame struct {
	fn     *ssa.Function
	site   ssa.CallInstruction // nil for a root, which stands for all its callers
	caller *frame
	// loop, if set, is the one place that reads a list's items, and item says which it reads.
	loop *ssa.IndexAddr
	item int

	depth  int // the number of callers
	detail int // that of callers and loops
}

// A ref is a value in a frame.
type ref struct {
	value ssa.Value
	frame *frame
}

func (r ref) with(v ssa.Value) ref { return ref{v, r.frame} }

func (r ref) call() *ssa.Call { return r.value.(*ssa.Call) }

// arg returns an argument of a call. A receiver is the first, and -1 is the last.
func (r ref) arg(i int) ref {
	args := r.call().Call.Args
	return r.with(args[(i+len(args))%len(args)])
}

// overlaps reports whether two refs may be one value at run time: their frames agree as far as both go.
func (r ref) overlaps(other ref) bool {
	for a, b := r.frame, other.frame; a != nil && b != nil; a, b = a.caller, b.caller {
		if a.site != nil && b.site != nil && a.site != b.site || a.loop != nil && a.loop == b.loop && a.item != b.item {
			return false
		}
	}
	return r.value == other.value
}

func (t *tracer) root(fn *ssa.Function) *frame { return t.intern(frame{fn: fn}) }

// iteration returns a frame in which a loop is at one item, or at any if it is nil.
func (t *tracer) iteration(f *frame, loop *ssa.IndexAddr, item int) *frame {
	return t.intern(frame{fn: f.fn, site: f.site, caller: f.caller, loop: loop, item: item})
}

// outsideLoop makes a value that is computed before its frame's loop the same for all items.
func (t *tracer) outsideLoop(r ref) ref {
	if i, ok := r.value.(ssa.Instruction); ok && r.frame != nil && r.frame.loop != nil && !r.frame.loop.Block().Dominates(i.Block()) {
		r.frame = t.iteration(r.frame, nil, 0)
	}
	return r
}

// replace exchanges one of the frames that lead to f.
func (t *tracer) replace(f, old, other *frame) *frame {
	if f == old {
		return other
	}
	changed := *f
	changed.caller = t.replace(f.caller, old, other)
	return t.intern(changed)
}

func (t *tracer) intern(f frame) *frame {
	if f.depth, f.detail = 0, 0; f.caller != nil {
		f.depth, f.detail = f.caller.depth+1, f.caller.detail+1
	}
	if f.loop != nil {
		f.detail++
	}
	if t.frames[f] == nil {
		t.frames[f] = &f
	}
	return t.frames[f]
}

// frameOf returns a function's frame among those that lead to another, or else its root.
func (t *tracer) frameOf(fn *ssa.Function, near *frame) *frame {
	return cmp.Or(near.find(fn), t.root(fn))
}

func (f *frame) find(fn *ssa.Function) *frame {
	for f != nil && f.fn != fn {
		f = f.caller
	}
	return f
}

func (f *frame) root() *frame {
	for f.caller != nil {
		f = f.caller
	}
	return f
}
