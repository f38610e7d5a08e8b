package chart

import (
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// An example that is longer is cut, and one of many for a key is left out.
const (
	maxExampleLines = 40
	maxExampleWidth = 300
	maxExamples     = 3
)

// Example returns what a comment in values.yaml shows as the value at a path, or nil.
func (c *Chart) Example(path []string) any {
	at := c.placeOf(path)
	for _, i := range at.commented[:min(len(at.commented), maxExamples)] {
		if v := c.outline().entryAt(i); v != nil {
			return v
		}
	}
	if at.written == nil {
		return nil
	}
	return c.outline().contentBelow(at.written[0])
}

// entryAt reads the value of a key in a comment.
func (o *outline) entryAt(i int) any {
	head := o.lines[i]
	_, inline, _ := strings.Cut(head.text, ":")
	inline, _, _ = strings.Cut(inline, " #")
	if inline = strings.TrimSpace(inline); strings.Contains(inline, " ") && !strings.ContainsAny(inline[:1], `"'[{`) {
		return nil // it describes the key
	}
	table, _ := o.read(i, func(l valuesLine) bool {
		return l.column() > head.column() || l.column() == head.column() && strings.HasPrefix(l.text, "- ")
	}).(map[string]any)
	return unlessEmpty(table[head.key()])
}

// contentBelow reads the entries or items in the comment that follows an empty collection.
func (o *outline) contentBelow(i int) any {
	head := o.lines[i]
	if blockAfterEmpty.MatchString(head.text) && i+1 < len(o.lines) && o.lines[i+1].commented {
		return unlessEmpty(o.lines[i+1].text)
	}
	if i+1 == len(o.lines) || !strings.HasSuffix(head.text, "{}") && !strings.HasSuffix(head.text, "[]") && !strings.HasSuffix(head.text, ":") {
		return nil
	}
	first := o.lines[i+1]
	key, isItem := first.key(), strings.HasPrefix(first.text, "- ")
	isEntry := key != "" && key != "ref" && key != head.key() && first.column() > head.before+1
	// Items below a null key that is no plural belong to the key above it.
	if !first.commented || !isItem && !isEntry || isItem && strings.HasSuffix(head.text, ":") && !strings.HasSuffix(head.text, "s:") {
		return nil
	}
	return unlessEmpty(o.read(i+1, func(l valuesLine) bool {
		return l.column() > first.column() || l.column() == first.column() && (isItem && strings.HasPrefix(l.text, "- ") || isEntry && l.key() != "")
	}))
}

// blockAfterEmpty matches an empty map that stands in for a text: "config: {}  # |".
var blockAfterEmpty = regexp.MustCompile(`\{\} +# *[|>]-?$`)

// read parses a comment from one line on, as far as it goes on and is YAML.
func (o *outline) read(first int, continues func(valuesLine) bool) (v any) {
	var lines []string
	for i, l := range o.lines[first:min(len(o.lines), first+maxExampleLines)] {
		if !l.commented || l.text == "" || l.column()+len(l.text) > maxExampleWidth || i > 0 && !continues(l) {
			break
		}
		lines = append(lines, strings.Repeat(" ", l.column())+l.text+"\n")
	}
	for ; len(lines) > 0; lines = lines[:len(lines)-1] {
		if yaml.Unmarshal([]byte(strings.Join(lines, "")), &v) == nil {
			return v
		}
	}
	return nil
}

func unlessEmpty(v any) any {
	table, isMap := v.(map[string]any)
	list, isList := v.([]any)
	if isMap && len(table) == 0 || isList && len(list) == 0 || v == "" {
		return nil
	}
	return v
}

var (
	enumeration = regexp.MustCompile("[\\w.-]+[\"'`]?(?:(?:\\s*[,/|]\\s*(?:or\\s+|and\\s+)?|\\s+or\\s+)[\"'`]?[\\w.-]+[\"'`]?)+")
	word        = regexp.MustCompile(`\w(?:[\w.-]*\w)?`)
)

// Comment returns what values.yaml says behind a key and right above it, a line each.
func (c *Chart) Comment(path []string) string {
	written := c.placeOf(path).written
	if written == nil {
		return ""
	}
	lines := c.outline().lines[:written[0]+1]
	_, behind, _ := strings.Cut(lines[len(lines)-1].text, " #")
	comment := []string{behind}
	for i := len(lines) - 2; i >= max(0, len(lines)-maxExampleLines) && lines[i].commented; i-- {
		comment = append(comment, lines[i].text)
	}
	return strings.Join(comment, "\n")
}

// Alternatives returns the words that the comment of a key lists beside its default, as in "one of Always, Never or IfNotPresent".
func (c *Chart) Alternatives(path []string, preset string) (others []string) {
	comment := strings.Join(slices.DeleteFunc(strings.Split(c.Comment(path), "\n"), func(line string) bool {
		return !strings.Contains(strings.ToLower(line), strings.ToLower(preset)) // the pattern is slow
	}), "; ")
	isPreset := func(text string) bool { return strings.EqualFold(text, preset) }
	for _, list := range enumeration.FindAllString(comment, -1) {
		if words := word.FindAllString(list, -1); slices.ContainsFunc(words, isPreset) && len(words) > len(others) {
			others = slices.DeleteFunc(words, func(text string) bool { return isPreset(text) || text == "or" || text == "and" })
		}
	}
	return others
}
