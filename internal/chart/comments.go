package chart

import "strings"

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
	if c.commented == nil && c.ValuesFile != nil {
		c.commented = map[string]bool{}
		lines := keyLines(c.ValuesFile.Text)
		// People write "# key" and "#key", and start the comment in the key's own column or in its parent's.
		for _, shift := range []int{-1, 0, 1} {
			addCommented(c.commented, lines, shift)
		}
	}
	return c.commented[strings.Join(path, ".")]
}

// maxPath is longer than any path that a template would spell.
const maxPath = 500

func addCommented(paths map[string]bool, lines []keyLine, shift int) {
	type level struct {
		outer *level
		path  string
		depth int
	}
	// A comment may hang under a real key or under an earlier comment; a real key only under the former.
	var written, current *level
	for _, l := range lines {
		depth, above := l.before, written
		if l.commented {
			depth, above = l.before+max(l.after+shift, 0), current
		}
		for above != nil && above.depth >= depth {
			above = above.outer
		}
		if current = (&level{above, l.key, depth}); above != nil {
			current.path = above.path[:min(len(above.path), maxPath)] + "." + l.key
		}
		if !l.commented {
			written = current
			continue
		}
		if paths[current.path] = true; strings.Contains(l.key, ".") {
			paths[l.key] = true
		}
	}
}
