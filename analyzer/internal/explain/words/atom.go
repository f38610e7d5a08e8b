package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// sayAtom puts an atom, or its opposite, into words.
func sayAtom(atom *value.Atom, holds bool) string {
	either := func(yes, no string) string {
		if holds {
			return yes
		}
		return no
	}
	subject, is := sayValue(atom.Subject, maxDepth), either(" is ", " is not ")
	switch atom.Asks {
	case value.Fails:
		return subject + either(" fails", " works")
	case value.IsEqual:
		if atom.About == "true" || atom.About == "false" { // the text of a switch that may be a string
			return subject + is + value.Print(atom.About)
		}
		if value.KindOf(atom.About)&value.Scalar == 0 {
			return subject + either(" has its default", " is changed")
		}
		return subject + is + sayValue(atom.About, 0)
	case value.IsOfKind:
		if atom.About == value.Nil {
			return subject + either(" is unset", " is given")
		}
		return fmt.Sprint(subject, is, atom.About)
	case value.IsBelow:
		return fmt.Sprint(subject, either(" < ", " >= "), atom.About)
	case value.IsAtMost:
		return fmt.Sprint(subject, either(" <= ", " > "), atom.About)
	case value.MeetsConstraint:
		return fmt.Sprint(subject, is, atom.About)
	case value.HasElement:
		if atom.About.(*value.Slot).Index > 0 {
			return subject + either(" has several items", " has at most one item")
		}
		return subject + either(" has", " has no") + " entries of your own"
	case value.IsTruthy:
	}
	switch slot := atom.Subject.Slot; {
	case slot != nil && slot.Role == value.CustomAPI:
		return "the cluster " + either("has ", "lacks ") + slot.Key
	case slot != nil && slot.Role == value.IsUpgrade:
		return either("it is an upgrade", "it is an install")
	case slot != nil && (slot.Kinds == value.Bool || strings.HasSuffix(strings.ToLower(slot.Key), "enabled")), atom.Subject.Kinds() == value.Bool:
		return either("", "not ") + subject
	case slot != nil && slot.Kinds == value.Number:
		return subject + either(" is not 0", " is 0")
	}
	return subject + either(" is set", " is empty")
}

// conversions are the functions that go without saying.
var conversions = []string{"print", "toString", "int", "int64", "float64", "finish", "text"}

// maxDepth is how many calls deep a computed value is spelt out.
const maxDepth = 3

func sayValue(v value.Value, depth int) string {
	t, isTerm := v.(*value.Term)
	switch {
	case value.IsPlain(v):
		if text, isText := v.(string); value.KindOf(v)&value.Scalar == 0 || isText && len(text) > 60 {
			return "…"
		}
		return fmt.Sprintf("%#v", v)
	case isTerm && t.Slot != nil:
		return strings.TrimPrefix(t.Slot.String(), ".Values.")
	case !isTerm || depth == 0:
		return "…"
	case t.Op.Traits&(value.Unknown|value.Opaque) != 0 && strings.Contains(t.Op.Name, " "):
		return "(" + t.Op.Name + ")"
	case t.Op.Name == "printf" && t.Args[0] == "%v":
		return sayValue(t.Args[1], depth)
	case t.Op.Name == "field":
		return sayValue(t.Args[0], depth) + "." + value.Print(t.Args[1])
	case len(t.Args) == 1 && slices.Contains(conversions, t.Op.Name):
		return sayValue(t.Args[0], depth)
	}
	call := []string{t.Op.Name}
	for _, arg := range t.Args {
		call = append(call, sayValue(arg, depth-1))
	}
	return "(" + strings.Join(call, " ") + ")"
}
