package value

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/internal/source"
)

// A Text is a string made of pieces, each there only under its guard. It is always frozen.
type Text struct {
	Pieces []Piece

	truthy    bdd.Guard
	hasTruthy bool
	flat      *flattened
	memo
}

// A Piece is a frozen value as an action prints it.
type Piece struct {
	Guard bdd.Guard
	Value Value
	At    source.Site
}

type flattened struct {
	text string
	ok   bool
}

// Flat returns the text if it is the same for all inputs.
func (t *Text) Flat() (string, bool) {
	if t.flat == nil {
		var b strings.Builder
		ok := t.isFlat() && t.write(&b)
		t.flat = &flattened{b.String(), ok}
	}
	return t.flat.text, t.flat.ok
}

func (t *Text) isFlat() bool {
	return !slices.ContainsFunc(t.Pieces, func(p Piece) bool {
		_, isText := p.Value.(*Text)
		return p.Guard != bdd.True || !isText && !IsPlain(p.Value)
	})
}

func (t *Text) write(b *strings.Builder) bool {
	for _, piece := range t.Pieces {
		if inner, isText := piece.Value.(*Text); !isText {
			b.WriteString(Print(piece.Value))
		} else if text, ok := inner.Flat(); ok {
			b.WriteString(text)
		} else {
			return false
		}
		if b.Len() > budget.Text {
			return false
		}
	}
	return true
}

// HasMoreGuards reports whether the pieces, with those of the texts inside, have more different guards than limit.
func (t *Text) HasMoreGuards(limit int) bool {
	guards, seen := map[bdd.Guard]bool{}, map[*Text]bool{}
	var exceeds func(Piece) bool
	exceeds = func(piece Piece) bool {
		guards[piece.Guard] = true
		inner, isText := piece.Value.(*Text)
		if !isText || seen[inner] {
			return len(guards) > limit
		}
		seen[inner] = true
		return slices.ContainsFunc(inner.Pieces, exceeds)
	}
	return slices.ContainsFunc(t.Pieces, exceeds)
}

// Concat returns the frozen values printed one after the other.
func (s *Space) Concat(parts ...Value) Value {
	t := &Text{Pieces: make([]Piece, len(parts))}
	for i, part := range parts {
		t.Pieces[i] = Piece{Guard: bdd.True, Value: part}
	}
	return s.Freeze(t)
}

func (s *Space) textTruthy(t *Text) bdd.Guard {
	if !t.hasTruthy {
		t.truthy = s.BoundedTruthy(t, func() bdd.Guard {
			return s.somePiece(t, func(v Value) bdd.Guard { return s.Equals(v, "").Not() })
		})
		t.hasTruthy = true
	}
	return t.truthy
}

// somePiece returns the guard under which a piece passes a test. Plain pieces go first, as they often settle it.
func (s *Space) somePiece(t *Text, test func(Value) bdd.Guard) bdd.Guard {
	g := bdd.False
	for _, plain := range []bool{true, false} {
		for _, piece := range t.Pieces {
			if IsPlain(piece.Value) == plain && !s.Implies(piece.Guard, g) {
				g = s.Either(g, s.And(piece.Guard, test(piece.Value)))
			}
		}
	}
	return g
}

// Survives returns the guard under which something is left of v, as printed, after op has deleted parts of it.
// op must treat the parts of a text independently, as far as emptiness goes.
func (s *Space) Survives(v Value, op *Op) bdd.Guard {
	switch v := v.(type) {
	case *Text:
		return s.somePiece(v, func(piece Value) bdd.Guard { return s.Survives(piece, op) })
	case *Choice:
		return s.where(v, func(alt Value) bdd.Guard { return s.Survives(alt, op) })
	case *Term:
		return s.Truthy(s.Lift([]Value{s.Defer(OpPrint, v)}, func(_ bdd.Guard, args []Value) Value { return s.Run(op, args) }))
	case Cond, *List, *Record:
		return bdd.True
	}
	return s.Truthy(s.Run(op, []Value{Print(v)}))
}

func (s *Space) unfoldText(t *Text) Value {
	if flat, ok := t.Flat(); ok {
		return flat
	}
	if t.HasMoreGuards(budget.Cases) {
		return &Term{Op: opLongText, Args: []Value{t}}
	}
	type prefix struct {
		guard bdd.Guard
		parts []Value
	}
	prefixes := []prefix{{guard: bdd.True}}
	for _, piece := range t.Pieces {
		var next []prefix
		alts := Alts(s.printed(piece.Value))
		for _, p := range prefixes {
			if without := s.And(p.guard, piece.Guard.Not()); without != bdd.False {
				next = append(next, prefix{without, p.parts})
			}
			with := s.And(p.guard, piece.Guard)
			for _, alt := range alts {
				if g := s.And(with, alt.Guard); g != bdd.False {
					next = append(next, prefix{g, appendPart(p.parts, alt.Value)})
				}
			}
		}
		if prefixes = next; len(prefixes) > budget.Cases {
			return &Term{Op: opLongText, Args: []Value{t}}
		}
	}
	alts := make([]Alt, len(prefixes))
	for i, p := range prefixes {
		if alts[i].Guard = p.guard; len(p.parts) == 1 {
			alts[i].Value = p.parts[0]
		} else {
			alts[i].Value = s.Run(opConcat, p.parts)
		}
	}
	return s.Choose(alts)
}

func (s *Space) printed(v Value) Value {
	if IsPlain(v) {
		return Print(v)
	}
	if _, isText := v.(*Text); isText {
		return s.Unfold(v)
	}
	return s.Lift([]Value{v}, func(_ bdd.Guard, args []Value) Value { return s.Run(OpPrint, args) })
}

// appendPart keeps plain strings from standing side by side.
func appendPart(parts []Value, part Value) []Value {
	text, isText := part.(string)
	if isText && text == "" {
		return parts
	}
	if last := len(parts) - 1; isText && last >= 0 {
		if before, ok := parts[last].(string); ok && len(before) < budget.Text {
			return append(slices.Clip(parts[:last]), before+text)
		}
	}
	return append(slices.Clip(parts), part)
}

// OpPrint is what an action does to a value.
var OpPrint = &Op{Name: "print", Kinds: String, Prints: KeepsText, Formats: true, Run: func(args []any) (any, error) { return Print(args[0]), nil }}

var (
	opConcat   = &Op{Name: "concat", Kinds: String, Run: runConcat}
	opLongText = &Op{Name: "text", Kinds: String, Run: runConcat, Whole: true}
)

// The hooks refer back to their ops, so they cannot be part of the declarations.
func init() {
	OpPrint.Reduce, OpPrint.Truthy = ReduceStringify, TruthyStringify
	opConcat.Truthy, opConcat.Equals = concatTruthy, concatEquals
	opLongText.Truthy = concatTruthy
}

func runConcat(args []any) (any, error) {
	var b strings.Builder
	for _, arg := range args {
		if b.WriteString(Print(arg)); b.Len() > budget.Text {
			return nil, ErrUnknown
		}
	}
	return b.String(), nil
}

// ReduceStringify is the Reduce of a function that turns its last argument into text and leaves strings alone.
func ReduceStringify(s *Space, t *Term) (Value, bool) {
	last := len(t.Args) - 1
	arg, ok := t.Args[last].(*Term)
	if !ok || !AllPlain(t.Args[:last]) {
		return nil, false
	}
	with := func(v any) Value { return s.Run(t.Op, append(slices.Clip(t.Args[:last]), v)) }
	switch kinds := s.Kinds(arg); kinds {
	case String:
		return arg, true
	case Bool:
		return s.Pick(s.Truthy(arg), with(true), with(false)), true
	}
	return nil, false
}

// TruthyStringify is the Truthy of such a function: only the empty string prints as nothing.
func TruthyStringify(s *Space, t *Term) (bdd.Guard, bool) {
	return s.Equals(t.Args[len(t.Args)-1], "").Not(), true
}

func concatTruthy(s *Space, t *Term) (bdd.Guard, bool) {
	return s.Truthy(s.Concat(t.Args...)), true
}

func concatEquals(s *Space, t *Term, literal any) (bdd.Guard, bool) {
	rest, parts := Print(literal), t.Args
	matches := true
	if first, ok := parts[0].(string); ok {
		rest, matches = strings.CutPrefix(rest, first)
		parts = parts[1:]
	}
	if last, ok := parts[len(parts)-1].(string); ok && matches {
		rest, matches = strings.CutSuffix(rest, last)
		parts = parts[:len(parts)-1]
	}
	switch {
	case !matches:
		return bdd.False, true
	case len(parts) == 1:
		return s.Equals(parts[0], rest), true
	}
	return bdd.False, false
}

// IsConcat reports whether a term is its arguments, which are strings, one after the other.
func IsConcat(t *Term) bool { return t.Op == opConcat }
