package yamltree

import (
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// Decode returns the result of a call of fromYaml or its like. The call itself stands in for the parts that are not understood.
func (r *Reader) Decode(whole *value.Term) value.Value {
	decoded, known := r.decoded[value.Hash(whole)]
	if !known {
		decoded = r.decode(whole)
		r.decoded[value.Hash(whole)] = decoded
	}
	return decoded
}

func (r *Reader) decode(whole *value.Term) value.Value {
	s, d := r.space, decoder{Reader: r}
	if data, ok := encodedIn(whole.Args[0]); ok && s.Mode != value.AnyInput {
		return asKind(s, s.AsDecoded(data), whole)
	}
	tree := r.Read(whole.Args[0], bdd.True)
	for _, doubt := range tree.Doubts {
		d.doubtful = s.Or(d.doubtful, doubt.Guard)
	}
	var decoded value.Value
	for i, document := range slices.Backward(tree.Documents) { // only the first counts
		v, unread := d.collection(document.Node, whole)
		if d.doubtful = s.Or(d.doubtful, unread); i == len(tree.Documents)-1 {
			decoded = v
		} else {
			decoded = s.Pick(d.anyOf(document.Children), v, decoded)
		}
	}
	if decoded = asKind(s, decoded, whole); s.Mode == value.AnyInput && d.printsInputs { // a character that YAML does not allow fails all of it
		failure := s.NewRecord(nil, map[string]value.Entry{"Error": {Present: bdd.True, Value: s.Unknown(value.String)}}, false)
		decoded = s.Pick(s.Truthy(s.Unknown(value.Bool)), failure, decoded)
	}
	return s.Pick(d.doubtful, whole, decoded)
}

// encodedIn returns the value that a text holds as YAML or JSON, with nothing but line breaks around it.
func encodedIn(text value.Value) (data value.Value, ok bool) {
	if t, isText := text.(*value.Text); isText {
		pieces := slices.DeleteFunc(slices.Clone(t.Pieces), func(p value.Piece) bool { return p.Value == "" || p.Value == "\n" })
		if len(pieces) != 1 || pieces[0].Guard != bdd.True {
			return nil, false
		}
		return encodedIn(pieces[0].Value)
	}
	if data, ok = value.Printed(text, value.EncodesYAML); !ok {
		return value.Printed(text, value.EncodesJSON)
	}
	return data, true
}

// asKind returns what a decoder makes of a document: an empty collection for none, and an error for another kind.
func asKind(s *value.Space, document value.Value, whole *value.Term) value.Value {
	kind, empty := whole.Op.Kinds, emptyMap
	if kind == value.Slice {
		empty = []any{}
	}
	return s.Map(document, func(_ bdd.Guard, v value.Value) value.Value {
		if t, isTerm := v.(*value.Term); isTerm && s.Kinds(t)&kind != 0 { // whoever supplies it supplies a proper one
			return s.Pick(s.Is(t, value.Nil), empty, t)
		}
		return s.Pick(s.Is(v, kind), v, s.Pick(s.Is(v, value.Nil), empty, whole))
	})
}

type decoder struct {
	*Reader
	// doubtful holds where the whole text may read otherwise.
	doubtful     bdd.Guard
	printsInputs bool
}

func (d *decoder) anyOf(edges []Edge) (g bdd.Guard) {
	for _, e := range edges {
		g = d.space.Or(g, e.Guard)
	}
	return g
}

// collection returns the value below a node, and where that is not understood. exact is the same from the real function, or nil.
func (d *decoder) collection(n *Node, exact value.Value) (v value.Value, unread bdd.Guard) {
	s := d.space
	var base value.Value
	var items []value.Item
	var isMap, isList bdd.Guard
	entries := map[string]value.Entry{}
	set := func(g bdd.Guard, key string, field value.Value) {
		old, known := entries[key]
		if !known && base != nil {
			old = value.Entry{Present: s.Has(base, key), Value: s.Field(base, key)}
		}
		entries[key] = value.Entry{Present: s.Or(old.Present, g), Value: s.Pick(g, field, old.Value)}
	}
	for _, child := range n.Children {
		// Below a node, it goes without saying that the node is there.
		g := child.Guard
		if s.Spend(1); g == n.Guard {
			g = bdd.True
		}
		if s.Mode == value.AnyInput && (child.Form == Hole || child.Form == Splice || !value.IsPlain(child.Key)) {
			d.doubtful = s.Or(d.doubtful, child.Guard)
		}
		switch kind := kindOf(child.Node); {
		case child.Form == Scalar:
			v = s.Pick(g, d.scalar(child), v)
		case child.Form == Splice && len(n.Children) == 1 || child.Form == Splice && d.isAlone(n, child):
			v = s.Pick(g, s.AsDecoded(child.Value), v)
		case child.Form == Entry:
			field, missed := d.field(child.Node, exact)
			if isMap, unread = s.Or(isMap, g), s.Or(unread, s.And(child.Guard, missed)); value.IsPlain(child.Key) {
				set(g, child.Key.(string), field)
			} else {
				if base == nil {
					base = emptyMap
				}
				base = s.Pick(g, s.Stored(base, child.Key, value.Entry{Present: bdd.True, Value: field}), base)
			}
		case child.Form == Item:
			item, missed := d.collection(child.Node, nil)
			isList, unread = s.Or(isList, g), s.Or(unread, s.And(child.Guard, missed))
			items = append(items, value.Item{Guard: g, Value: item})
		case kind == value.Slice, kind == collections && slices.ContainsFunc(n.Children, func(e Edge) bool { return kindOf(e.Node) == value.Slice }):
			for _, item := range s.Items(s.AsDecoded(child.Value)) {
				item.Guard = s.And(item.Guard, g)
				items = append(items, item)
			}
			isList = s.Or(isList, g)
		case child.Form == Splice:
			spliced := s.AsDecoded(child.Value)
			keys, closed := value.ClosedKeys(spliced)
			if isMap = s.Or(isMap, g); !closed {
				keys, _ = s.Keys(spliced)
				keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return entries[key].Present == bdd.False })
			}
			for _, key := range keys {
				set(s.And(g, s.Has(spliced, key)), key, s.Field(spliced, key))
			}
			if !closed && base == nil {
				base = s.Pick(g, spliced, emptyMap)
			} else if !closed {
				base = s.Pick(g, s.Merged(base, spliced, true), base)
			}
		case child.Form == Block && child.Column != headerColumn:
		default:
			unread = s.Or(unread, child.Guard)
		}
	}
	if isList != bdd.False {
		v = s.Pick(isList, s.Freeze(value.NewList(items)), v)
	}
	if isMap != bdd.False {
		v = s.Pick(isMap, s.NewRecord(base, entries, false), v)
	}
	return v, unread
}

var emptyMap value.Value = map[string]any{}

func (d *decoder) isAlone(n *Node, child Edge) bool {
	return !slices.ContainsFunc(n.Children, func(e Edge) bool { return e.Node != child.Node && d.space.Overlap(e.Guard, child.Guard) })
}

// field returns the value of an entry. What is not understood is left to the real function, if the way to it is known.
func (d *decoder) field(entry *Node, exact value.Value) (v value.Value, unread bdd.Guard) {
	s := d.space
	if key, known := entry.Key.(string); known && exact != nil {
		exact = s.Field(exact, key)
	} else {
		exact = nil
	}
	if v, unread = d.collection(entry, exact); unread == bdd.False || exact == nil {
		return v, unread
	}
	return s.Pick(unread, exact, v), bdd.False
}

// scalar returns the value of a scalar.
func (d *decoder) scalar(e Edge) value.Value {
	s, text := d.space, &value.Text{}
	for _, p := range e.parts {
		if p.value == nil {
			p.value = p.text
		}
		text.Pieces = append(text.Pieces, value.Piece{Guard: p.guard, Value: p.value})
	}
	if flat, ok := text.Flat(); ok {
		return d.plainScalar(flat)
	}
	only := e.parts[0].value
	if !isBlank(e.parts[1:]) || e.parts[0].guard != bdd.True {
		only = nil
	}
	d.printsInputs = true
	for _, encoding := range []value.Printing{value.EncodesYAML, value.EncodesJSON} {
		if data, ok := value.Printed(only, encoding); ok && s.Mode != value.AnyInput {
			return s.AsDecoded(data)
		} else if ok && encoding == value.EncodesJSON {
			return s.Unknown(value.AnyKind)
		}
	}
	if data, ok := value.Printed(only, value.Quotes); ok {
		return s.Pick(s.Is(data, value.Nil), nil, s.Defer(value.OpPrint, data))
	}
	if s.Mode == value.AnyInput { // other text may break out of its line
		d.doubtful = s.Or(d.doubtful, e.Guard)
		return nil
	}
	// Whoever supplies a string supplies a proper one, which reads as the sample does.
	first, last := e.parts[0], e.parts[len(e.parts)-1]
	switch quote := first.text[:min(1, len(first.text))]; {
	case only != nil && value.SlotOf(only) != nil && (e.IsMadeUp || value.KindOf(d.plainScalar(e.Sample.Value)) == value.KindOf(value.SlotOf(only).Default)):
		return only
	case e.Sample.Style == 0 && isWord(e.Sample.Value) && !strings.ContainsAny(last.text, " #") && !strings.HasPrefix(first.text, " "):
		return text
	case (quote == `"` || quote == "'") && len(e.parts) > 2 && last.guard == bdd.True && strings.HasSuffix(last.text, quote) && !slices.ContainsFunc(e.parts, hasEscapes):
		text = &value.Text{Pieces: text.Pieces}
		text.Pieces[0].Value, text.Pieces[len(e.parts)-1].Value = first.text[1:], strings.TrimSuffix(last.text, quote)
		return text
	}
	return s.Defer(opScalar, text)
}

func hasEscapes(p part) bool { return strings.Contains(p.text, `\`) || strings.Contains(p.text, "''") }

func (d *decoder) plainScalar(text string) value.Value {
	if isWord(text) {
		return text
	}
	return d.space.Run(opScalar, []value.Value{text})
}

// opScalar reads a text as the value of a key, as Helm does.
var opScalar = &value.Op{Name: "a scalar", Kinds: value.AnyKind &^ (value.Int | value.Other), Slow: true, Run: func(args []any) (any, error) {
	var document struct{ K any }
	if yaml.Unmarshal([]byte("k: "+value.Print(args[0])), &document) != nil {
		return nil, value.ErrUnknown
	}
	return document.K, nil
}}
