package given

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/written"
)

// Secrets are the values of a stack that no report may show. The zero value hides nothing.
type Secrets struct {
	values map[string]any
	texts  []string // as they may be printed, the longest first
	spans  []source.Span
}

// Secrets returns those of every layer, since a report may also show a value that a later one replaces.
func (s Stack) Secrets() Secrets {
	secrets, texts := Secrets{values: s.values}, map[string]bool{}
	for _, l := range s.layers {
		mapLeaves(nil, l.values, func(path []string, leaf any) any {
			if text := secretText(l.values, path, leaf); text != "" {
				for _, form := range printedForms(text) {
					texts[form] = true
				}
				if l.flag != "" {
					secrets.spans = append(secrets.spans, l.value.Span())
				}
			}
			return nil
		})
		for _, document := range l.documents {
			secrets.addWritten(l, nil, document)
		}
	}
	delete(texts, "")
	secrets.texts = slices.SortedFunc(maps.Keys(texts), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return secrets
}

func printedForms(text string) []string {
	quoted := strconv.Quote(text)
	forms := []string{text, quoted[1 : len(quoted)-1], strings.ReplaceAll(text, "'", "''"), base64.StdEncoding.EncodeToString([]byte(text))}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		forms = append(forms, strconv.FormatFloat(number, 'f', -1, 64))
	}
	for line := range strings.Lines(text) {
		forms = append(forms, strings.TrimSpace(line))
	}
	return forms
}

func (s *Secrets) addWritten(l *Layer, path []string, v written.Value) {
	if v.Text() != "" && v.Node.Tag != "!!bool" && isSecret(l.values, path) {
		s.spans = append(s.spans, v.Definition())
	}
	for _, child := range v.Children() {
		s.addWritten(l, below(path, child.Name), child)
	}
}

// Source returns the text of a span, with an asterisk for each character of a secret, so that columns hold.
func (s Secrets) Source(at source.Span) string {
	var b strings.Builder
	onLine := slices.DeleteFunc(slices.Clone(s.spans), func(secret source.Span) bool {
		return secret.File == nil || secret.File.Path != at.File.Path || secret.End <= at.Start || secret.Start >= at.End
	})
	if len(onLine) == 0 {
		return at.Text()
	}
	for i, r := range at.Text() {
		if slices.ContainsFunc(onLine, func(secret source.Span) bool { return secret.Start <= at.Start+i && at.Start+i < secret.End }) {
			r = '*'
		}
		b.WriteRune(r)
	}
	return b.String()
}

const (
	// A text shorter than shortSecret is masked only where it stands as a value, since it may be any word of a message.
	shortSecret = 4
	// A message that is cut off is searched for this much of a secret's start.
	secretStart = 6
)

// Text masks the secrets in a message or a line of output.
func (s Secrets) Text(text string) string {
	for _, secret := range s.texts {
		start := secret[:min(len(secret), secretStart)]
		for from := 0; strings.Contains(text[from:], start); {
			at := from + strings.Index(text[from:], start)
			end := at + len(start)
			for end < len(text) && end-at < len(secret) && text[end] == secret[end-at] {
				end++
			}
			if from = at + 1; showsSecret(text[:at], text[at:end], text[end:], secret) {
				text, from = text[:at]+Mask+text[end:], at+len(Mask)
			}
		}
	}
	return text
}

func showsSecret(before, match, after, secret string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	switch {
	case match != secret:
		return next == '…' || strings.HasPrefix(after, "...")
	case len(secret) < shortSecret:
		return (strings.ContainsRune("\"'`=", previous) || strings.HasSuffix(before, ": ")) && !inWord(next) && next != '.'
	}
	return len(secret) >= 2*secretStart || !inWord(previous) && !inWord(next)
}

// Values returns a tree of values with the secrets masked. A secret number becomes 0, so that it keeps its type.
func (s Secrets) Values(tree map[string]any) map[string]any {
	if len(s.texts) == 0 {
		return tree
	}
	return mapLeaves(nil, tree, func(path []string, leaf any) any {
		givenLeaf, _ := at(s.values, path)
		text := secretText(s.values, path, leaf)
		isGiven := text != "" && text == secretText(s.values, path, givenLeaf)
		switch leaf := leaf.(type) {
		case string:
			if isGiven {
				return Mask
			}
			return s.Text(leaf)
		case int64:
			if isGiven {
				return int64(0)
			}
		case float64:
			if isGiven {
				return 0.0
			}
		}
		return leaf
	}).(map[string]any)
}
