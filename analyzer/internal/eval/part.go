package eval

import (
	"slices"

	"github.com/chartvet/chartvet/internal/source"
)

// Of returns the facts that bear on one file of a program. The output of a file of helpers is that of one caller for each.
func (f *Facts) Of(path string) *Facts {
	shown, part := f.filesThatShow(path), *f
	part.Outputs = slices.DeleteFunc(slices.Clone(f.Outputs), func(o Output) bool { return !shown[o.Entry.File.Path] })
	part.Faults = slices.DeleteFunc(slices.Clone(f.Faults), func(fault *Fault) bool { return !fault.leadsThrough(path) })
	part.Observations = slices.DeleteFunc(slices.Clone(f.Observations), func(o *Observation) bool { return !o.leadsThrough(path) })
	part.Branches = slices.DeleteFunc(slices.Clone(f.Branches), func(b *Branch) bool { return b.In.File.Path != path })
	return &part
}

func (p Place) leadsThrough(path string) bool {
	return p.At.File.Path == path || slices.ContainsFunc(p.Calls, func(call Call) bool { return call.At.File.Path == path })
}

// filesThatShow returns a file, and for each of its helpers the smallest other file that calls it.
func (f *Facts) filesThatShow(path string) map[string]bool {
	shown := map[string]bool{path: true}
	for helper, calls := range f.CallSites {
		if helper.File.Path != path {
			continue
		}
		var smallest *source.File
		for _, call := range calls {
			if call.File != helper.File && (smallest == nil || len(call.File.Text) < len(smallest.Text)) {
				smallest = call.File
			}
		}
		if smallest != nil {
			shown[smallest.Path] = true
		}
	}
	return shown
}
