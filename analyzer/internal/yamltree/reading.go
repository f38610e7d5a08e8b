package yamltree

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
)

// A Reading is what a scalar typically is where a guard holds.
//
// Inputs have their defaults, or a value that the chart tests for. Otherwise a word stands in that is the same for each use of one input,
// and is in no other text. So two names agree if their readings do.
type Reading struct {
	Guard bdd.Guard
	*yaml.Node
}

// standInStart begins each such word, which is a proper name of any kind.
const standInStart = "usr0x"

var standIn = regexp.MustCompile(`(?i)` + standInStart + `\d+x`)

// IsSupplied reports whether the user gives some of a text.
func IsSupplied(text string) bool {
	return strings.Contains(text, standInStart) || strings.Contains(text, "USR0X")
}

// Supplying returns a text with another word for all that the user gives.
func Supplying(text, word string) string {
	if !IsSupplied(text) {
		return text
	}
	return standIn.ReplaceAllLiteralString(text, word)
}

// Matches reports whether a text is what a reading comes to once the user has given their part.
func Matches(reading, text string) bool {
	if !IsSupplied(reading) {
		return reading == text
	}
	is, _ := regexp.MatchString("^"+Supplying(regexp.QuoteMeta(reading), ".*")+"$", text) // it is quoted
	return is
}

// Suppliers returns the inputs that a text has stand-ins for.
func (r *Reader) Suppliers(text string) (slots []*value.Slot) {
	for slot, word := range r.standIns {
		if strings.Contains(text, word) {
			slots = append(slots, slot)
		}
	}
	return slots
}

// Readings returns those of the scalar below a node. Where none holds, that is absent, no scalar, or not known.
func (r *Reader) Readings(n *Node) []Reading {
	if n.readings == nil {
		n.readings = new(r.findReadings(n))
	}
	return *n.readings
}

func (r *Reader) findReadings(n *Node) (all []Reading) {
	s := r.space
	for _, child := range n.Children {
		switch {
		case child.Form != Scalar || child.Sample.Kind != yaml.ScalarNode:
		case child.isEncoded && isPreset(child.parts[0].value): // nobody flips a switch inside a structure that is printed whole
			all = append(all, Reading{child.Guard, child.Sample})
		case len(child.parts) > 1 || len(child.parts) == 1 && child.parts[0].value != nil:
			for _, alt := range r.typicalOf(textOf(child.Node)) {
				g := s.And(child.Guard, alt.Guard)
				if g == bdd.False {
					continue
				}
				if read := r.parseTypical(alt.Value, child.isEncoded); read != nil && read.Kind == yaml.ScalarNode && read.Tag != nullTag {
					all = append(all, Reading{g, read})
				}
			}
		case !child.IsMadeUp && child.Sample.Tag != nullTag:
			all = append(all, Reading{child.Guard, child.Sample})
		}
	}
	return all
}

// ComputedKeys returns the texts that the key of an entry can be, if the chart makes that up without the user's help.
func (r *Reader) ComputedKeys(n *Node) (keys []value.Alt) {
	if _, isWritten := n.Key.(string); n.Form != Entry || isWritten {
		return nil
	}
	for _, alt := range r.typicalOf(n.Key) {
		if text, _ := alt.Value.(string); text != "" && !IsSupplied(text) && !strings.ContainsAny(text, `"' `) {
			keys = append(keys, alt)
		}
	}
	return keys
}

func isPreset(v value.Value) bool {
	slot := value.SlotOf(v)
	return slot != nil && slot.Kinds == value.Bool && !slot.Invented
}

func textOf(scalar *Node) value.Value {
	if scalar.isEncoded {
		return scalar.parts[0].value
	}
	text := &value.Text{Pieces: make([]value.Piece, len(scalar.parts))}
	for i, p := range scalar.parts {
		if text.Pieces[i] = (value.Piece{Guard: p.guard, Value: p.value}); p.value == nil {
			text.Pieces[i].Value = p.text
		}
	}
	return text
}

func (r *Reader) parseTypical(v any, isEncoded bool) *yaml.Node {
	text, isText := v.(string)
	switch {
	case isEncoded && isText:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Style: yaml.DoubleQuotedStyle}
	case isEncoded:
		data, _ := json.Marshal(v) // what has no JSON form is not known
		text = string(data)
	}
	if text = strings.Trim(strings.ReplaceAll(text, value.NoValue, ""), blank); text == "" {
		return nil
	}
	return r.parse(text)
}

// typicalOf returns the plain values that a frozen one typically has. They need not cover all inputs.
func (r *Reader) typicalOf(v value.Value) (alts []value.Alt) {
	s := r.space
	if cond, ok := v.(value.Cond); ok {
		return []value.Alt{{Guard: bdd.Guard(cond), Value: true}, {Guard: bdd.Guard(cond).Not(), Value: false}}
	} else if value.IsPlain(v) {
		return []value.Alt{{Guard: bdd.True, Value: v}}
	}
	alts, known := r.typical[value.Hash(v)]
	if known {
		return alts
	}
	switch v := v.(type) {
	case *value.Choice:
		for _, alt := range v.Alts {
			for _, inner := range r.typicalOf(alt.Value) {
				alts = r.addTypical(alts, s.And(r.withoutChance(alt.Guard), inner.Guard), inner.Value)
			}
		}
	case *value.Text:
		alts = r.typicalText(v)
	case *value.Term:
		if v.Slot != nil {
			alts = r.typicalInput(v)
		} else {
			alts = r.typicalResult(v)
		}
	}
	r.typical[value.Hash(v)] = alts
	return alts
}

// withoutChance returns a guard given that no text which the user supplies happens to be a part of the release's name.
func (r *Reader) withoutChance(g bdd.Guard) bdd.Guard {
	s := r.space
	if g.Constant() {
		return g
	}
	known := r.unchanced.At(g)
	if *known == 0 {
		*known = 1 + s.Restrict(g, func(v bdd.Var) (truth, known bool) {
			atom := s.AtomOf(v)
			return false, atom != nil && atom.Subject.Op != nil && atom.Subject.Op.Kinds == value.Bool && slices.ContainsFunc(atom.Subject.Args, func(arg value.Value) bool { return arg == chart.ReleaseName })
		})
	}
	return *known - 1
}

func (r *Reader) addTypical(alts []value.Alt, g bdd.Guard, v any) []value.Alt {
	r.space.Spend(1)
	switch i := slices.IndexFunc(alts, func(alt value.Alt) bool { return value.Identical(alt.Value, v) }); {
	case g == bdd.False:
	case i >= 0:
		alts[i].Guard = r.space.Or(alts[i].Guard, g)
	case len(alts) < budget.Spellings:
		alts = append(alts, value.Alt{Guard: g, Value: v})
	}
	return alts
}

func (r *Reader) typicalText(text *value.Text) []value.Alt {
	s, alts := r.space, []value.Alt{{Guard: bdd.True, Value: ""}}
	for _, piece := range text.Pieces {
		if piece.Value == "" {
			continue
		}
		var longer []value.Alt
		piece.Guard = r.withoutChance(piece.Guard)
		for _, prefix := range alts {
			longer = r.addTypical(longer, s.And(prefix.Guard, piece.Guard.Not()), prefix.Value)
			with := s.And(prefix.Guard, piece.Guard)
			if with == bdd.False {
				continue
			}
			for _, suffix := range r.typicalOf(piece.Value) {
				if both := prefix.Value.(string) + value.Print(suffix.Value); len(both) <= budget.Word {
					longer = r.addTypical(longer, s.And(with, suffix.Guard), both)
				}
			}
		}
		alts = longer
	}
	return alts
}

func (r *Reader) typicalInput(t *value.Term) (alts []value.Alt) {
	s, slot := r.space, t.Slot
	switch isFilled := value.IsTrue(slot.Default); {
	case slot.Undetermined(), slot.Default == nil && slot.Shown == value.String: // whoever overrides a label answers for it
		return nil
	case slot.Kinds == value.Bool && slot.Tested && !slot.Fixed:
		return r.typicalOf(value.Boolean(s.Truthy(t)))
	case slot.Invented && slot.Kinds != value.Bool: // its default is that of another element
	case slot.Fixed, isFilled && slot.Literals == nil, slot.Kinds == value.Bool, value.KindOf(slot.Default)&value.Number != 0:
		return r.typicalOf(slot.Default)
	case isFilled:
		alts = r.addTypical(alts, s.Equals(t, slot.Default), slot.Default)
	default:
		alts = r.addTypical(alts, s.Truthy(t).Not(), slot.Default)
	}
	rest := bdd.True
	for _, literal := range slot.Literals {
		if slot.Invented || literal != slot.Default {
			alts = r.addTypical(alts, s.Equals(t, literal), literal)
		}
	}
	for _, alt := range alts {
		rest = s.And(rest, alt.Guard.Not())
	}
	if r.standIns[slot] == "" {
		r.standIns[slot] = standInStart + strconv.Itoa(len(r.standIns)) + "x"
	}
	if slot.Kinds&value.Scalar == 0 {
		return alts
	}
	return r.addTypical(alts, rest, r.standIns[slot])
}

// typicalResult runs a function on the typical arguments. If that hides what the user gives, the result is not known.
func (r *Reader) typicalResult(t *value.Term) (alts []value.Alt) {
	s := r.space
	if t.Op.Run == nil || t.Op.Prints == value.Digests || t.Op.Traits&value.Lookup != 0 {
		return nil
	}
	var run func(g bdd.Guard, args []value.Value, supplied bool)
	run = func(g bdd.Guard, args []value.Value, supplied bool) {
		if len(args) == len(t.Args) {
			if result := s.Run(t.Op, args); value.IsPlain(result) && (!supplied || IsSupplied(value.Print(result))) {
				alts = r.addTypical(alts, g, result)
			}
			return
		}
		for _, alt := range r.typicalOf(t.Args[len(args)]) {
			text, _ := alt.Value.(string)
			if both := s.And(g, alt.Guard); both != bdd.False {
				run(both, append(slices.Clip(args), alt.Value), supplied || IsSupplied(text))
			}
		}
	}
	run(bdd.True, nil, false)
	return alts
}
