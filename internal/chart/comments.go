package chart

import (
	"regexp"
	"slices"
	"strings"
)

var keyLine = regexp.MustCompile(`^(\s*)(#+)?(\s*)(?:-- )?["']?([\w.-]+)["']?:(?:\s|$)`)

// ShowsInComment reports whether values.yaml has a key at that path once its comment signs are taken away.
func (c *Chart) ShowsInComment(path []string) bool {
	if c.ValuesFile == nil {
		return false
	}
	// People write "# key" and "#key", and start the comment in the key's own column or in its parent's.
	for _, depthOf := range []func(before, after int) int{
		func(before, after int) int { return before + max(after-1, 0) },
		func(before, after int) int { return before + after },
		func(before, after int) int { return before + after + 1 },
	} {
		if showsKey(c.ValuesFile.Text, path, depthOf) {
			return true
		}
	}
	return false
}

func showsKey(text string, path []string, depthOf func(before, after int) int) bool {
	type outline struct {
		keys   []string
		depths []int
	}
	var written, current outline // a comment may hang under a real key or under an earlier comment; a real key only under the former
	for line := range strings.Lines(text) {
		m := keyLine.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		depth, under := len(m[1]), written
		if m[2] != "" {
			depth, under = depthOf(len(m[1]), len(m[3])), current
		}
		n := 0
		for n < len(under.depths) && under.depths[n] < depth {
			n++
		}
		current = outline{append(slices.Clone(under.keys[:n]), m[4]), append(slices.Clone(under.depths[:n]), depth)}
		if m[2] == "" {
			written = current
		} else if slices.Equal(current.keys, path) || m[4] == strings.Join(path, ".") {
			return true
		}
	}
	return false
}
