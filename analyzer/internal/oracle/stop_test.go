package oracle

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The classes of stops. All but the first are the names of rules.
const (
	refusal           = "refusal"
	syntax            = "syntax"
	comparison        = "incompatible-comparison"
	nilDereference    = "nil-dereference"
	invalidCall       = "invalid-call"
	undefinedTemplate = "undefined-template"
)

func isFailure(rule string) bool {
	return slices.Contains([]string{syntax, comparison, nilDereference, invalidCall, undefinedTemplate}, rule)
}

// A stop is an error that ends a rendering.
type stop struct {
	class string
	// trace lists each include and tpl on the way, and then the spot. Helm gives only the first of them for a refusal.
	trace   []place
	message string
}

func (s *stop) String() string {
	if s == nil {
		return "no error"
	}
	return fmt.Sprintf("%s at %v: %.400s", s.class, s.trace, s.message)
}

type place struct {
	file string
	line int
}

func (p place) String() string { return p.file + ":" + strconv.Itoa(p.line) }

var (
	placePattern  = regexp.MustCompile(`([^\s("]+/templates/[^\s:"]+):(\d+)`)
	classPatterns = []struct {
		class   string
		pattern *regexp.Regexp
	}{
		{refusal, regexp.MustCompile(`^(Error: )?execution error at \(`)},
		{syntax, regexp.MustCompile(`^(Error: )?parse error`)},
		{comparison, regexp.MustCompile(`error calling (eq|ne|lt|le|gt|ge): (incompatible|invalid|non-comparable)`)},
		{undefinedTemplate, regexp.MustCompile(`no template "|template "[^"]*" not defined`)},
		{nilDereference, regexp.MustCompile(`nil pointer evaluating|can't evaluate field|nil data; no entry`)},
	}
)

// readStop takes Helm's error apart. Helm hands on only its text.
func readStop(text string) *stop {
	s := &stop{class: invalidCall, message: oneLine(text)}
	for _, c := range classPatterns {
		if c.pattern.MatchString(s.message) {
			s.class = c.class
			break
		}
	}
	for _, match := range placePattern.FindAllStringSubmatch(text, -1) {
		line, _ := strconv.Atoi(match[2])
		s.trace = append(s.trace, place{match[1], line})
	}
	s.shorten()
	return s
}

// shorten cuts the trace to what Helm always gives.
func (s *stop) shorten() {
	if s.trace = slices.Compact(s.trace); s.class == refusal && len(s.trace) > 1 {
		s.trace = s.trace[:1]
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// spot returns the innermost place.
func (s *stop) spot() place { return s.trace[len(s.trace)-1] }
