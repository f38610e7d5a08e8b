package chart

import (
	"slices"
	"strings"
)

// A keyLine is a line of values.yaml that starts with a key, perhaps behind a comment sign.
type keyLine struct {
	key           string
	commented     bool
	before, after int // spaces on each side of the sign
}

func keyLines(text string) (lines []keyLine) {
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, " ")
		l := keyLine{before: len(line) - len(rest), commented: strings.HasPrefix(rest, "#")}
		line = strings.TrimLeft(rest, "#")
		rest = strings.TrimLeft(line, " ")
		l.after = len(line) - len(rest)
		key, tail, found := strings.Cut(rest, ":")
		if l.key = strings.Trim(key, `"'`); found && !strings.Contains(key, " ") && (tail == "" || strings.ContainsAny(tail[:1], " \t\r\n")) {
			lines = append(lines, l)
		}
	}
	return lines
}

// ShowsInComment reports whether values.yaml has a key at that path once its comment signs are taken away.
func (c *Chart) ShowsInComment(path []string) bool {
	if c.ValuesFile == nil {
		return false
	}
	lines := keyLines(c.ValuesFile.Text)
	// People write "# key" and "#key", and start the comment in the key's own column or in its parent's.
	return slices.ContainsFunc([]int{-1, 0, 1}, func(shift int) bool { return showsKey(lines, path, shift) })
}

func showsKey(lines []keyLine, path []string, shift int) bool {
	type level struct {
		key   string
		depth int
	}
	// A comment may hang under a real key or under an earlier comment; a real key only under the former.
	var written, current []level
	dotted := strings.Join(path, ".")
	for _, l := range lines {
		depth, above := l.before, written
		if l.commented {
			depth, above = l.before+max(l.after+shift, 0), current
		}
		for len(above) > 0 && above[len(above)-1].depth >= depth {
			above = above[:len(above)-1]
		}
		if current = append(slices.Clip(above), level{l.key, depth}); !l.commented {
			written = current
		} else if len(path) > 1 && l.key == dotted || slices.EqualFunc(current, path, func(l level, key string) bool { return l.key == key }) {
			return true
		}
	}
	return false
}
