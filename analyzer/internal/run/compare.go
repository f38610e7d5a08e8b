package run

import (
	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// PrintsAlike reports whether two replays give the same files, but for what chance gives, and both or neither stop.
func PrintsAlike(a, b *Replay) bool {
	return a != nil && b != nil && (a.Stop() == nil) == (b.Stop() == nil) && a.digest() == b.digest()
}

func (r *Replay) digest() (sum uint64) {
	known := map[value.Value]uint64{}
	var digest func(v value.Value) uint64
	digest = func(v value.Value) (h uint64) {
		if text, ok := v.(*value.Text); ok {
			if flat, ok := text.Flat(); ok {
				v = flat
			}
		}
		if value.IsPlain(v) {
			return value.Hash(v)
		}
		if h = known[v]; h == 0 {
			value.Parts(v, func(_ bdd.Guard, part value.Value) { h = value.Combine(h, digest(part)) })
			known[v] = h
		}
		return h
	}
	for _, output := range r.Facts.Outputs {
		sum += value.Combine(value.Hash(output.Entry.Name), digest(output.Text))
	}
	return sum
}
