package value

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/internal/source"
)

// A Conversion is a place where Go's own printing turns a value into text that stays as it is.
type Conversion struct {
	Guard bdd.Guard
	// Of is the value. By is the call that prints it, or nil for an action.
	Of Value
	By *Term
	// At is the innermost node of a file that prints it, and Outer the one of the whole text.
	At, Outer source.Site
}

// Text returns what it gives in an assignment, or "" if that is not known.
func (c Conversion) Text(a *Assignment) string {
	v := c.Of
	if c.By != nil {
		v = c.By
	}
	if plain, err := a.Eval(v); err == nil {
		return Print(plain)
	}
	return ""
}

// A ConversionFinder lists the conversions that pass a test, and shares its work among texts.
type ConversionFinder struct {
	*Space
	Wants func(Conversion) bool
	known map[Value][]Conversion
}

// In returns those in a frozen text.
func (f *ConversionFinder) In(v Value) (found []Conversion) {
	if IsPlain(v) {
		return nil
	} else if found, ok := f.known[v]; ok {
		return found
	}
	t, isTerm := v.(*Term)
	if isTerm && (t.Op == nil || !t.Op.Formats && !IsConcat(t) && (t.Op.Prints == Rewrites || t.Op.Prints >= EncodesYAML)) {
		return nil
	}
	add := func(g bdd.Guard, part Value, at source.Site, converts bool) {
		f.Spend(1)
		inner := f.In(part)
		for _, alt := range Alts(part) {
			if c := (Conversion{Guard: alt.Guard, Of: alt.Value, By: t, At: at}); converts && f.Wants(c) {
				inner = append(slices.Clip(inner), c)
			}
		}
		for _, c := range inner {
			if c.Guard, c.Outer = f.And(c.Guard, g), at; c.At.File == nil || c.At.File.Path == "" {
				c.At = at
			}
			if c.Guard != bdd.False && len(found) < budget.Conversions {
				found = append(found, c)
			}
		}
	}
	if text, ok := v.(*Text); ok {
		for _, piece := range text.Pieces {
			add(piece.Guard, piece.Value, piece.At, piece.At.File != nil)
		}
	} else if _, isChoice := v.(*Choice); isTerm || isChoice && !IsTable(v) {
		Parts(v, func(g bdd.Guard, part Value) { add(g, part, source.Site{}, isTerm && t.Op.Formats) })
	}
	if f.known == nil {
		f.known = map[Value][]Conversion{}
	}
	f.known[v] = found
	return found
}
