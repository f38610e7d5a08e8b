package schema

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// A scalarCheck says why the server refuses a scalar, in words that follow "it", or returns "".
type scalarCheck func(*yaml.Node) string

// A textCheck does so for a string.
type textCheck func(string) string

// IsJudged reports whether Refuses can refuse anything.
func (t *Type) IsJudged() bool { return t.checks != nil || t.refusesBlank() }

func (t *Type) refusesBlank() bool { return t.form == stringForm && t.blankIsNull && t.RefusesNull() }

// Refuses says why validation refuses a scalar, in words that follow "it", or returns "". It takes a node, as 80 and
// "80" differ. Null is left to RefusesNull, and what does not decode to Accepts.
func (t *Type) Refuses(value *yaml.Node) string {
	if !t.IsJudged() || value.Kind != yaml.ScalarNode || typeOf(value) == jsonNull || judge(value, t.form) != accepted {
		return ""
	}
	if t.blankIsNull && value.Value == "" {
		if t.refusesBlank() {
			return notEmpty
		}
		return ""
	}
	for _, check := range t.checks {
		if reason := check(value); reason != "" {
			return reason
		}
	}
	return ""
}

const notEmpty = "must not be empty"

func (check textCheck) onStrings(value *yaml.Node) string {
	if typeOf(value) != jsonString {
		return ""
	}
	return check(textOf(value))
}

// maxListed is the number of an enum's members beyond which a message does not list them.
const maxListed = 12

func oneOf(members []string) textCheck {
	return func(text string) string {
		if slices.Contains(members, text) {
			return ""
		}
		return mustBeOneOf(members)
	}
}

func mustBeOneOf(members []string) string {
	members = slices.Clone(members)
	if i := slices.Index(members, ""); i >= 0 {
		members[i] = `""`
	}
	switch last := len(members) - 1; {
	case last == 0:
		return "must be " + members[0]
	case last == 1:
		return "must be " + members[0] + " or " + members[1]
	case last < maxListed:
		return "must be one of " + strings.Join(members[:last], ", ") + " or " + members[last]
	}
	return fmt.Sprintf("must be one of %d values such as %s", len(members), members[0])
}

func lengthWithin(least, most int) textCheck {
	return func(text string) string {
		switch length := utf8.RuneCountInString(text); {
		case length > most:
			return fmt.Sprintf("must have at most %d characters", most)
		case length < least && least == 1:
			return notEmpty
		case length < least:
			return fmt.Sprintf("must have at least %d characters", least)
		}
		return ""
	}
}

// numberWithin takes an infinity for a missing bound.
func numberWithin(least, most float64) scalarCheck {
	spell := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	return func(value *yaml.Node) string {
		if typeOf(value) != jsonNumber {
			return ""
		}
		switch x, _ := number(value); {
		case least <= x && x <= most:
			return ""
		case math.IsInf(most, 1):
			return "must be at least " + spell(least)
		case math.IsInf(least, -1):
			return "must be at most " + spell(most)
		}
		return "must be from " + spell(least) + " to " + spell(most)
	}
}

// blank is the empty string.
var blank = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle}
