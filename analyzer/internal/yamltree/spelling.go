package yamltree

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Spelling is a text that a value is printed as, where a guard holds.
type Spelling struct {
	Guard bdd.Guard
	Text  string
	// IsMadeUp is set if a filler stands for some of it.
	IsMadeUp bool
	// From printed its end.
	From Origin
}

// A speller lists the spellings of values.
type speller struct {
	space     *value.Space
	known     map[value.Value][]Spelling
	spellTerm func(*value.Term) []Spelling
	// alike says which texts need not be told apart. If it is nil, all are, and also by where they come from.
	alike func(a, b string) bool
}

// Spellings returns each text that the value of an entry can be. inputs says which values of a term are worth telling apart.
func (r *Reader) Spellings(entry *Node, inputs func(*value.Term) []any) (all []Spelling) {
	s, sp := r.space, speller{space: r.space, known: map[value.Value][]Spelling{}}
	sp.spellTerm = func(t *value.Term) (spellings []Spelling) {
		if forms := s.Unfold(t); forms != value.Value(t) {
			return sp.spell(forms)
		}
		rest := bdd.True
		for _, v := range inputs(t) {
			g := s.And(rest, s.Equals(t, v))
			spellings, rest = append(spellings, Spelling{Guard: g, Text: strings.ReplaceAll(value.Print(v), value.NoValue, "")}), s.And(rest, g.Not())
		}
		return append(spellings, Spelling{Guard: rest, Text: Filler, IsMadeUp: true})
	}
	empty := bdd.True
	for _, child := range entry.Children {
		if child.parts == nil && child.Sample == nil {
			continue
		}
		if empty = s.And(empty, child.Guard.Not()); child.parts == nil { // within a flow collection
			all = sp.add(all, Spelling{Guard: child.Guard, Text: child.Sample.Value, IsMadeUp: child.IsMadeUp, From: child.At})
			continue
		}
		for _, spelling := range sp.spellParts(child.parts) {
			if spelling.Guard = s.And(spelling.Guard, child.Guard); spelling.Guard != bdd.False {
				text, _, _ := strings.Cut(spelling.Text, " #")
				spelling.Text = strings.Trim(strings.TrimSpace(text), `"'`)
				all = sp.add(all, spelling)
			}
		}
	}
	return append(all, Spelling{Guard: empty, From: entry.At})
}

func (sp *speller) spellParts(parts []part) []Spelling {
	if p := parts[0]; len(parts) == 1 && p.value == nil && p.guard == bdd.True {
		return []Spelling{{Guard: bdd.True, Text: p.text, From: p.at}}
	}
	spellings := []Spelling{{Guard: bdd.True, From: parts[0].at}}
	for _, p := range parts {
		if p.value == nil {
			spellings = sp.concat(spellings, p.guard, p.text, p.at)
		} else {
			spellings = sp.concat(spellings, p.guard, p.value, p.at)
		}
	}
	return spellings
}

func (sp *speller) spell(v value.Value) (spellings []Spelling) {
	if value.IsPlain(v) {
		return []Spelling{{Guard: bdd.True, Text: strings.ReplaceAll(value.Print(v), value.NoValue, "")}}
	}
	spellings, known := sp.known[v]
	if known {
		return spellings
	}
	s := sp.space
	switch v := v.(type) {
	case value.Cond:
		spellings = []Spelling{{Guard: bdd.Guard(v), Text: "true"}, {Guard: bdd.Guard(v).Not(), Text: "false"}}
	case *value.Choice:
		for _, alt := range v.Alts {
			for _, spelling := range sp.spell(alt.Value) {
				spelling.Guard = s.And(spelling.Guard, alt.Guard)
				spellings = sp.add(spellings, spelling)
			}
		}
	case *value.Text:
		spellings = []Spelling{{Guard: bdd.True}}
		for _, piece := range v.Pieces {
			spellings = sp.concat(spellings, piece.Guard, piece.Value, Origin{Site: piece.At})
		}
	case *value.Term:
		if inner, lead, _, ok := value.Indented(v); ok && lead == "" {
			spellings = sp.spell(inner)
		} else {
			spellings = sp.spellTerm(v)
		}
	default:
		spellings = madeUp
	}
	sp.known[v] = spellings
	return spellings
}

// concat returns the spellings with a value behind them where g holds.
func (sp *speller) concat(prefixes []Spelling, g bdd.Guard, v value.Value, at Origin) (longer []Spelling) {
	s := sp.space
	for _, prefix := range prefixes {
		without := prefix
		without.Guard = s.And(prefix.Guard, g.Not())
		longer = sp.add(longer, without)
		with := s.And(prefix.Guard, g)
		if with == bdd.False {
			continue
		}
		for _, suffix := range sp.spell(v) {
			s.Spend(1 + (len(prefix.Text)+len(suffix.Text))/budget.BytesPerStep)
			both := Spelling{s.And(with, suffix.Guard), prefix.Text + suffix.Text, prefix.IsMadeUp || suffix.IsMadeUp, prefix.From}
			switch inner := suffix.From.Site; {
			case sp.alike != nil || strings.TrimSpace(suffix.Text) == "":
			case inner.File != nil && inner.File.Path != "":
				both.From = Origin{Site: inner, Outer: &at}
			default:
				both.From = at
			}
			longer = sp.add(longer, both)
		}
	}
	return longer
}

// add keeps the spellings few. Past the limit, the last one stands for all others.
func (sp *speller) add(spellings []Spelling, next Spelling) []Spelling {
	if next.Guard == bdd.False {
		return spellings
	}
	i := slices.IndexFunc(spellings, func(other Spelling) bool {
		if sp.alike != nil {
			return sp.alike(other.Text, next.Text)
		}
		return other.Text == next.Text && other.IsMadeUp == next.IsMadeUp && other.From.Site == next.From.Site
	})
	if i < 0 && len(spellings) < budget.Spellings {
		return append(spellings, next)
	}
	if i < 0 {
		i = len(spellings) - 1
		spellings[i].Text, spellings[i].IsMadeUp = Filler, true
	}
	if next.Guard = sp.space.Or(spellings[i].Guard, next.Guard); spellings[i].IsMadeUp && !next.IsMadeUp && len(spellings) < budget.Spellings {
		spellings[i] = next
	}
	spellings[i].Guard = next.Guard
	return spellings
}
