package lsp

import "slices"

// publishEarly sends the diagnostics of the edited file while its run goes on, unless another chart has a say in them.
func (w *workspace) publishEarly(u *unit, r *run, diagnostics []diagnostic) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, other := range w.units {
		if other != u && other.reads(r.edited) {
			return
		}
	}
	if buffer := r.buffers[r.edited]; buffer != nil && r.ctx.Err() == nil {
		w.publishFile(r.edited, union(diagnostics, u.late[r.edited].movedTo(buffer)))
	}
}

// lateDiagnostics are those that only the end of a run gave. They stay until the end of the next, or they would flicker at each key.
type lateDiagnostics struct {
	in  *document
	all []diagnostic
}

// lateOf returns them for each buffer of a run. early are those that its edited file got first.
func lateOf(r *run, diagnostics map[string][]diagnostic, early []diagnostic) map[string]lateDiagnostics {
	late := map[string]lateDiagnostics{}
	for name, buffer := range r.buffers {
		late[name] = lateDiagnostics{buffer, slices.DeleteFunc(slices.Clone(diagnostics[name]), func(d diagnostic) bool {
			return name == r.edited && slices.ContainsFunc(early, d.saysTheSame)
		})}
	}
	return late
}

// movedTo returns those that lie outside the lines in which a later text differs, at their places in that.
func (late lateDiagnostics) movedTo(later *document) (moved []diagnostic) {
	if len(late.all) == 0 {
		return nil
	}
	before, after := late.in.lines(), later.lines()
	head, tail := 0, 0
	for head < min(len(before), len(after)) && before[head] == after[head] {
		head++
	}
	for head+tail < min(len(before), len(after)) && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	for _, d := range late.all {
		if int(d.Range.Start.Line) >= len(before)-tail {
			added := uint32(len(after) - len(before)) // it wraps around if lines were removed
			d.Range.Start.Line, d.Range.End.Line = d.Range.Start.Line+added, d.Range.End.Line+added
		} else if int(d.Range.End.Line) >= head {
			continue
		}
		moved = append(moved, d)
	}
	return moved
}
