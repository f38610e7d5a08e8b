package baseline

import (
	"cmp"
	"slices"
)

// match returns, for each current entry, the index of the stored one that covers it, or -1.
// A stored entry covers one finding of its identity that is no graver than it.
func match(stored, current []entry) (partners []int) {
	partners = make([]int, len(current))
	taken := make([]bool, len(stored))
	// Most entries have not changed at all, and need no comparing.
	unchanged := map[entry][]int{}
	for j, e := range stored {
		unchanged[e] = append(unchanged[e], j)
	}
	for i, e := range current {
		if partners[i] = -1; len(unchanged[e]) > 0 {
			partners[i], unchanged[e] = unchanged[e][0], unchanged[e][1:]
			taken[partners[i]] = true
		}
	}
	for _, p := range candidates(stored, current, taken, partners) {
		if partners[p.current] < 0 && !taken[p.stored] {
			partners[p.current], taken[p.stored] = p.stored, true
		}
	}
	return partners
}

type pair struct{ stored, current, rank, likeness int }

// maxCompared is how many entries of one identity a finding is compared with. Those beyond are paired in order.
const maxCompared = 200

// candidates returns the pairs that could still be made, best first.
func candidates(stored, current []entry, taken []bool, partners []int) (pairs []pair) {
	free := map[identity][]int{}
	for j, e := range stored {
		if !taken[j] {
			free[e.identity] = append(free[e.identity], j)
		}
	}
	for i, e := range current {
		if partners[i] >= 0 {
			continue
		}
		like := free[e.identity]
		if len(like) > maxCompared {
			like, free[e.identity] = like[:1], like[1:]
		}
		for _, j := range like {
			p := pair{stored: j, current: i, likeness: stored[j].Context.likeness(e.Context)}
			if stored[j].Severity != e.Severity {
				p.rank = 1 // a lesser finding must not use up the entry that a graver one needs
			}
			if stored[j].Severity.AtLeast(e.Severity) {
				pairs = append(pairs, p)
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Or(a.rank-b.rank, b.likeness-a.likeness) })
	return pairs
}
