package value

import (
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

// A Printing says what a function does to the text of its last argument, as far as YAML's structure goes.
type Printing uint8

// The printings. From EncodesYAML on, the result has a known form whatever the argument is.
const (
	Rewrites Printing = iota // in some other way
	KeepsText
	Indents
	IndentsOnNewLine
	Trims
	TrimsEnd // of its first argument, which counts only if that is white space
	EncodesYAML
	EncodesJSON
	Quotes
	Digests // into one word
)

// Printed returns the argument of a term that prints it in some way.
func Printed(v Value, way Printing) (argument Value, ok bool) {
	if t, isTerm := v.(*Term); isTerm && t.Op != nil && t.Op.Prints == way && len(t.Args) == 1 {
		return t.Args[0], true
	}
	return nil, false
}

// Indented returns the text inside a term that keeps it, what is put before it, and how many spaces behind each of its line breaks.
func Indented(t *Term) (text Value, lead string, width int, ok bool) {
	if t.Op == nil || len(t.Args) == 0 {
		return nil, "", 0, false
	}
	text = t.Args[len(t.Args)-1]
	if t.Op.Prints == KeepsText { // it may print nil or a collection in a way of its own
		inner, isTerm := text.(*Term)
		_, isText := text.(*Text)
		return text, "", 0, isText || isTerm && (inner.Kinds() == String || inner.Slot != nil && inner.Slot.Kinds == String) || t.Op == OpPrint
	}
	if width, ok = t.Args[0].(int); !ok || width < 0 || width > budget.Indentation || t.Op.Prints != Indents && t.Op.Prints != IndentsOnNewLine {
		return nil, "", 0, false
	}
	if lead = strings.Repeat(" ", width); t.Op.Prints == IndentsOnNewLine {
		lead = "\n" + lead
	}
	return text, lead, width, true
}

// Trimmed returns the text inside a term that drops the white space at its end, and says whether it does at its start too.
func Trimmed(t *Term) (text Value, leading, ok bool) {
	if text, ok = Printed(t, Trims); ok || t.Op == nil || t.Op.Prints != TrimsEnd {
		return text, true, ok
	}
	suffix, _ := t.Args[0].(string)
	return t.Args[1], false, suffix == "\n"
}
