package chart

import (
	"strings"
	"sync"

	"github.com/chartvet/chartvet/internal/ahead"
)

// A valuesLine is a line of values.yaml, without its comment signs if it starts with some.
type valuesLine struct {
	text          string
	commented     bool
	before, after int // spaces on each side of the signs
}

// key returns the key that the line starts with, or "".
func (l valuesLine) key() string {
	key, tail, found := strings.Cut(l.text, ":")
	if !found || strings.Contains(key, " ") || tail != "" && tail[0] != ' ' && tail[0] != '\t' {
		return ""
	}
	return strings.Trim(key, `"'`)
}

func (l valuesLine) column() int { return l.before + l.after }

// An outline finds the keys of values.yaml by their paths, those in comments too.
type outline struct {
	lines  []valuesLine
	places map[step]*place
}

type step struct {
	from *place // nil at the top
	key  string
}

// A place holds the indexes of the lines that give one path.
type place struct{ written, commented []int }

func outlineOf(text string) *outline {
	o := &outline{places: map[step]*place{}}
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \r\n")
		rest := strings.TrimLeft(line, " ")
		l := valuesLine{before: len(line) - len(rest), commented: strings.HasPrefix(rest, "#")}
		line = strings.TrimLeft(rest, "#")
		l.text = strings.TrimLeft(line, " ")
		l.after = len(line) - len(l.text)
		o.lines = append(o.lines, l)
	}
	o.index()
	return o
}

type level struct {
	outer *level
	*place
	depth int
}

func (o *outline) index() {
	// A comment may hang under a real key or under an earlier comment; a real key only under the former.
	// People write "# key" and "#key", and start the comment in the key's own column or in its parent's, so there are three readings.
	var written *level
	var current [3]*level
	for i, l := range o.lines {
		key := l.key()
		if key == "" {
			continue
		}
		if !l.commented {
			written = o.below(written, key, l.before)
			written.written, current = append(written.written, i), [3]*level{written, written, written}
			continue
		}
		for reading, above := range current {
			current[reading] = o.below(above, key, l.before+max(l.after+reading-1, 0))
			current[reading].comment(i)
		}
		if strings.Contains(key, ".") {
			var dotted *place
			for name := range strings.SplitSeq(key, ".") {
				dotted = o.add(dotted, name)
			}
			dotted.comment(i)
		}
	}
}

func (p *place) comment(line int) {
	if n := len(p.commented); n == 0 || p.commented[n-1] != line {
		p.commented = append(p.commented, line)
	}
}

func (o *outline) below(above *level, key string, depth int) *level {
	for above != nil && above.depth >= depth {
		above = above.outer
	}
	if above == nil {
		return &level{nil, o.add(nil, key), depth}
	}
	return &level{above, o.add(above.place, key), depth}
}

func (o *outline) add(from *place, key string) *place {
	p := o.places[step{from, key}]
	if p == nil {
		p = &place{}
		o.places[step{from, key}] = p
	}
	return p
}

// PrepareExamples starts to read those of the chart in the background.
func (c *Chart) PrepareExamples() {
	if c.ValuesFile != nil && c.outline == nil {
		c.outline = ahead.Start(c.readOutline)
	}
	if c.Trials != nil {
		ahead.Start(c.Trials)
	}
}

func (c *Chart) readOutline() *outline { return outlineOf(c.ValuesFile.Text) }

// placeOf returns the lines that give a path.
func (c *Chart) placeOf(path []string) place {
	if c.ValuesFile == nil {
		return place{}
	}
	if c.outline == nil {
		c.outline = sync.OnceValue(c.readOutline)
	}
	var at *place
	for _, key := range path {
		if at = c.outline().places[step{at, key}]; at == nil {
			break
		}
	}
	if at == nil {
		return place{}
	}
	return *at
}

// ShowsInComment reports whether values.yaml has a key at that path once its comment signs are taken away.
func (c *Chart) ShowsInComment(path []string) bool { return c.placeOf(path).commented != nil }
