package inputs

import (
	"encoding/base64"
	"maps"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// maxLength is the longest text that is made to measure.
const maxLength = 512

// madeToMeasure returns texts for the demands that the constants of a test or a schema may stand for: a length, or a pattern.
func madeToMeasure(constants []any) (texts []any) {
	for _, constant := range constants {
		if size, ok := value.AsNumber(constant); ok && size > 0 && size < maxLength {
			for _, n := range []int{int(size), int(size) + 1} {
				text := strings.Repeat("a", n)
				texts = append(texts, text, base64.StdEncoding.EncodeToString([]byte(text)))
			}
		} else if pattern, ok := constant.(string); ok {
			if tree, err := syntax.Parse(pattern, syntax.Perl); err == nil {
				var b strings.Builder
				writeMatch(&b, tree)
				texts = append(texts, b.String(), pattern+value.SampleText, value.SampleText+pattern)
			}
		}
	}
	return texts
}

// writeMatch writes a short text that a pattern matches, unless that turns on anchors or on its length.
func writeMatch(b *strings.Builder, tree *syntax.Regexp) {
	times, parts := 1, tree.Sub
	switch tree.Op {
	case syntax.OpLiteral:
		b.WriteString(string(tree.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		b.WriteByte('a')
	case syntax.OpCharClass:
		b.WriteRune(plainestOf(tree.Rune))
	case syntax.OpQuest, syntax.OpStar:
		times = 0
	case syntax.OpRepeat:
		times = tree.Min
	case syntax.OpAlternate:
		parts = parts[:1]
	default:
	}
	for i := 0; i < times && b.Len() < maxLength; i++ {
		for _, part := range parts {
			writeMatch(b, part)
		}
	}
}

// plainestOf picks from the pairs of bounds of a class.
func plainestOf(ranges []rune) rune {
	for _, r := range "a1A" {
		for bounds := range slices.Chunk(ranges, 2) {
			if bounds[0] <= r && r <= bounds[1] {
				return r
			}
		}
	}
	return append(ranges, 'a')[0]
}

// SettingsOf returns the settings that give a slot a plain value, without those that change nothing or that no user may make.
func SettingsOf(slot *value.Slot, v any) (all []value.Setting) {
	table, _ := v.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(table)) {
		all = append(all, SettingsOf(slot.Child(key), table[key])...)
	}
	if value.SamePlain(v, slot.Default) || table != nil || v == nil || !MayChange(slot) {
		return all
	}
	list, _ := v.([]any)
	for i, item := range list {
		all = append(all, SettingsOf(slot.Element(i), item)...)
	}
	if all == nil {
		return []value.Setting{{Slot: slot, Value: v}}
	}
	return all
}
