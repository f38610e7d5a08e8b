package fix

import (
	"context"
	"slices"
	"strings"
)

// batchOf chooses proposals that can be verified together. The others are made anew from the result.
// They are all of one kind, since a fix of one kind may take away the reason for one of another.
func (d *draft) batchOf(proposals []proposal) (batch []proposal) {
	// Removals wait for the other fixes, which may bring a branch back to life.
	lead := proposals[max(0, slices.IndexFunc(proposals, func(p proposal) bool { return !p.isAboutDeadCode() }))]
	taken := map[string][]splice{}
next:
	for _, p := range proposals {
		if p.finding.Rule != lead.finding.Rule || p.Unsafe != lead.Unsafe {
			continue
		}
		reach := d.reachOf(p)
		for path, r := range reach {
			if slices.ContainsFunc(taken[path], func(t splice) bool { return t.start <= r.end && r.start <= t.end }) {
				continue next
			}
		}
		for path, r := range reach {
			taken[path] = append(taken[path], r)
		}
		batch = append(batch, p)
	}
	return batch
}

func (p proposal) isAboutDeadCode() bool {
	return p.finding.Rule == "dead-branch" || p.finding.Rule == "api-unreachable"
}

// reachOf returns, by file, the text that a proposal relies on: from its first edit to its last, and the space that trim markers could take.
func (d *draft) reachOf(p proposal) map[string]splice {
	const space = " \t\r\n"
	patches, _ := patchesOf(p.Edits, d.files)
	reach := map[string]splice{}
	for path, edits := range patches {
		text := d.files[path].Text
		before, after := text[:edits[0].start], text[edits[len(edits)-1].end:]
		reach[path] = splice{start: len(strings.TrimRight(before, space)), end: len(text) - len(strings.TrimLeft(after, space))}
	}
	return reach
}

// sift returns the draft after those of a batch that pass. It takes half as many at a time after a failure, and twice as many
// after a success. So a sound batch costs one analysis, and one in which all fail costs little more than one for each.
func (d *draft) sift(ctx context.Context, batch []proposal) (result *draft, passed, failed []proposal) {
	result = d
	for size := len(batch); len(batch) > 0; {
		size = min(size, len(batch))
		// All edits are located in d, so those that have passed are made again.
		switch next := d.try(ctx, slices.Concat(passed, batch[:size])...); {
		case next != nil:
			result, passed, batch, size = next, append(passed, batch[:size]...), batch[size:], size*2
		case size == 1:
			failed, batch = append(failed, batch[0]), batch[1:]
		default:
			size /= 2
		}
	}
	return result, passed, failed
}
