package gotrace

import "golang.org/x/tools/go/ssa"

// A watch learns what keeps the values of one frame from being single.
type watch struct {
	frame *frame
	// needsCallers is set if a search has come to a parameter of the frame's root.
	needsCallers bool
	// loop, if set, reads one of several known items in the frame loopIn, which leads to the watched one.
	loop   *ssa.IndexAddr
	loopIn *frame
	items  int
}

// contexts splits a frame by the items of loops and by up to some levels of callers, as far as the values that read follows depend on them.
func (t *tracer) contexts(start *frame, levels int, read func(*frame)) (all []*frame) {
	defer func(outer watch) { t.watch = outer }(t.watch)
	for pending := []*frame{start}; len(pending) > 0; pending = pending[1:] {
		f := pending[0]
		t.watch = watch{frame: f}
		read(f)
		switch w, callers, room := t.watch, t.callers[f.root().fn], maxContexts-len(all)-len(pending); {
		case w.loop != nil && w.items <= room:
			for item := range w.items {
				pending = append(pending, t.replace(f, w.loopIn, t.iteration(w.loopIn, w.loop, item)))
			}
		case w.needsCallers && callers != nil && f.depth < levels && len(callers) <= room:
			for _, site := range callers {
				called := *f.root()
				called.site, called.caller = site, t.root(site.Parent())
				pending = append(pending, t.replace(f, f.root(), t.intern(called)))
			}
		default:
			all = append(all, f)
		}
	}
	return all
}
