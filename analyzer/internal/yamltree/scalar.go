package yamltree

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// Filler is the word that stands in for what is not known, or up to the user. It is also proper base64.
const Filler = "unknown0"

const nullTag = "!!null"

// addScalar takes the parts that follow the head of a line.
func (b *builder) addScalar(g bdd.Guard, parts []part, column int, owner *Node) {
	b.addSamples(g, b.samples.spellParts(parts), parts, column, owner)
}

var blockHeader = regexp.MustCompile(`^([&!]\S* +)*[|>][-+0-9]{0,2}\s*(\s#.*)?$`)

// addSamples makes a node for each way in which the parts read.
func (b *builder) addSamples(g bdd.Guard, samples []Spelling, parts []part, column int, owner *Node) {
	s := b.space
	for _, sample := range samples {
		here, text := s.And(g, sample.Guard), strings.Trim(sample.Text, " \t")
		if here == bdd.False || text == "" {
			continue
		}
		n := &Node{Form: Scalar, Column: column, At: parts[0].at, IsMadeUp: sample.IsMadeUp, parts: parts}
		if strings.ContainsRune("|>&!", rune(text[0])) && blockHeader.MatchString(text) {
			n.Form, n.Column = Block, headerColumn
		} else if n.Sample = b.parse(text); n.Sample == nil {
			if n.Form = Hole; strings.ContainsRune("*[{", rune(text[0])) {
				b.noteUnread(here)
			}
			b.doubt(here, parts[len(parts)-1].at, printedBy(parts)...)
		} else if n.Sample.Tag == nullTag && n.Sample.Value == "" { // a comment or an anchor
			continue
		}
		parents := []Edge{{here, owner}}
		if owner == nil {
			parents = b.parents(here, 2*column)
		}
		for _, parent := range parents {
			if parent.Children = append(parent.Children, Edge{parent.Guard, n}); n.Form != Scalar && parent.Form != Document {
				parent.verbatim = s.Or(parent.verbatim, parent.Guard)
			}
		}
	}
}

func printedBy(parts []part) (values []value.Value) {
	for _, p := range parts {
		if v, ok := value.Printed(p.value, value.EncodesYAML); ok {
			values = append(values, v)
		}
	}
	return values
}

// isForeign reports whether a value that starts a line is text that may hold any YAML.
func (r *Reader) isForeign(v value.Value) bool {
	t, ok := v.(*value.Term)
	return ok && r.space.Kinds(t)&value.String != 0 && (t.Op == nil || t.Op.Prints < value.EncodesYAML)
}

// addForeign takes a line that starts with such text. What a user supplies is proper, and what the chart computes is tried.
func (b *builder) addForeign(g bdd.Guard, p part, column int) {
	s := b.space
	if s.Mode == value.AnyInput {
		b.addHole(g, &Node{Form: Hole, Column: column, At: p.at})
		return
	}
	g = s.And(g, s.Truthy(p.value))
	b.addHole(g, &Node{Form: Hole, Column: column, At: p.at})
	if slot := value.SlotOf(p.value); s.TraitsOf(p.value)&value.Unknown == 0 && (slot == nil || value.IsTrue(slot.Default)) {
		b.doubt(g, p.at)
	}
}

// ReadBare returns what a plain value reads as when it is printed without quotes, or nil if that is no scalar or flow collection.
func (r *Reader) ReadBare(v any) *yaml.Node { return r.parse(strings.TrimSpace(value.Print(v))) }

// parse returns the scalar or the flow collection that a text is as the value of a key, or nil if it is neither.
func (r *Reader) parse(text string) *yaml.Node {
	n, known := r.parsed[text]
	if known {
		return n
	}
	switch inner := strings.Trim(text, `"`); {
	case isProse(text):
		n = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	case text == "true", text == "false":
		n = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!bool", Value: text}
	case isSmallNumber(text):
		n = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!int", Value: text}
	case len(inner)+2 == len(text) && text[0] == '"' && text[len(text)-1] == '"' && !strings.ContainsFunc(inner, needsEscape):
		n = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: inner, Style: yaml.DoubleQuotedStyle}
	case !strings.Contains(text, "\n"):
		r.space.Spend(budget.StepsPerParse + len(text)/budget.ParsedPerStep)
		var document yaml.Node
		if yaml.Unmarshal([]byte("k: "+text), &document) == nil {
			n = document.Content[0].Content[1]
		}
	}
	r.parsed[text] = n
	return n
}

func isSmallNumber(text string) bool {
	n, err := strconv.ParseInt(text, 10, 32)
	return err == nil && strconv.FormatInt(n, 10) == text
}

func needsEscape(r rune) bool { return r == '"' || r == '\\' || r < ' ' || r > '~' }

// isWord reports whether a text is surely a plain string, with whatever other word before or behind it.
func isWord(text string) bool {
	const longestKeyword = len("false")
	if text == "" || !unicode.IsLetter(rune(text[0])) && text[0] != '/' || text[len(text)-1] == ':' ||
		len(text) <= longestKeyword && slices.Contains(keywords, strings.ToLower(text)) {
		return false
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"'\\#,[]{}", r) })
}

// isProse reports whether a text is surely a plain string.
func isProse(text string) bool {
	first, rest, several := strings.Cut(text, " ")
	return isWord(first) && (!several || continuesScalar(rest))
}

// continuesScalar reports whether a text may stand inside a plain scalar.
func continuesScalar(text string) bool {
	return !strings.Contains(text, ": ") && !strings.HasSuffix(text, ":") && !strings.Contains(text, "#") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

var keywords = strings.Fields("true false null yes no on off y n")

// readAlike reports whether one sample can stand for another.
func readAlike(a, b string) bool {
	if a == b || len(a) > 2 && len(b) > 2 && a[0] == '"' && b[0] == '"' && isWord(a[1:len(a)-1]) && isWord(b[1:len(b)-1]) {
		return true
	}
	return isWord(a) && isWord(b)
}

var madeUp = []Spelling{{Guard: bdd.True, Text: Filler, IsMadeUp: true}}

// sampleTerm prints a term with the defaults. An input without one is a made-up word where the user gives it.
func (r *Reader) sampleTerm(t *value.Term) []Spelling {
	s := r.space
	if inner, ok := value.Printed(t, value.Quotes); ok {
		samples := slices.Clone(r.samples.spell(inner))
		for i := range samples {
			samples[i].Text = strconv.Quote(samples[i].Text)
		}
		return samples
	}
	if inner, ok := value.Printed(t, value.EncodesYAML); ok {
		if s.Kinds(inner)&collections == 0 {
			return r.sampleUnfilled(inner)
		}
		samples := []Spelling{{Guard: s.Truthy(inner), Text: "several\nlines"}}
		for _, sample := range r.sampleUnfilled(inner) {
			sample.Guard = s.And(sample.Guard, s.Truthy(inner).Not())
			samples = append(samples, sample)
		}
		return samples
	}
	if s.Mode == value.AnyInput || t.Op != nil && t.Op.Prints == value.Digests || t.Slot != nil && t.Slot.Invented && t.Slot.Default == nil {
		return madeUp
	}
	preset, err := s.Defaults.Eval(t)
	if err != nil {
		return madeUp
	}
	text := strings.ReplaceAll(value.Print(preset), value.NoValue, "")
	if t.Op != nil && t.Op.Prints == value.KeepsText {
		t, _ = t.Args[len(t.Args)-1].(*value.Term)
	}
	given := bdd.False
	if t != nil && (t.Slot != nil || text == "") {
		for _, slot := range s.Operands(t) {
			if slot.Default == nil || slot.Default == "" {
				given = s.Either(given, s.Truthy(slot.Term()))
			}
		}
	}
	if given == bdd.False {
		return []Spelling{{Guard: bdd.True, Text: text}}
	}
	return []Spelling{{Guard: given, Text: Filler, IsMadeUp: true}, {Guard: given.Not(), Text: text}}
}

// sampleUnfilled is like toYaml of a value that is no collection, or an empty one.
func (r *Reader) sampleUnfilled(v value.Value) []Spelling {
	s := r.space
	switch slot, kinds := value.SlotOf(v), s.Kinds(v); {
	case value.IsPlain(v):
	case kinds == value.Map:
		v = map[string]any{}
	case kinds == value.Slice:
		v = []any{}
	case slot != nil && (!slot.Invented || slot.Default != nil) && value.KindOf(slot.Default)&collections == 0 && s.Mode != value.AnyInput:
		v = slot.Default
	case kinds == value.Bool:
		v = false
	default:
		return []Spelling{{Guard: bdd.True, Text: `"` + Filler + `"`, IsMadeUp: kinds != value.String}}
	}
	text, _ := json.Marshal(v) // it reads as YAML does, and stays on one line
	return []Spelling{{Guard: bdd.True, Text: string(text)}}
}
