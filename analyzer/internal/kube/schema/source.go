package schema

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// A source is YAML text that may hold CustomResourceDefinitions. Charts ship megabytes of them, so a document is
// parsed only if it seems to define a kind that is asked for.
type source struct {
	text      string
	documents []document // nil until the text is split
}

type document struct {
	text       string
	parsed     bool
	definition *definition // nil if it is none
}

func (s *source) definitionOf(group, kind string) *definition {
	if group == "" || kind == "" || !strings.Contains(s.text, group) {
		return nil
	}
	if s.documents == nil {
		s.documents = splitDocuments(s.text)
	}
	for i := range s.documents {
		doc := &s.documents[i]
		if !doc.parsed && namesKind(doc.text, kind) && strings.Contains(doc.text, group) {
			doc.parsed, doc.definition = true, parseDefinition(doc.text)
		}
		if d := doc.definition; d != nil && d.Spec.Group == group && d.Spec.Names.Kind == kind {
			return d
		}
	}
	return nil
}

// splitDocuments cuts before each line that starts a document. YAML allows no such line inside a scalar.
func splitDocuments(text string) []document {
	var documents []document
	start := 0
	for at := 0; ; {
		i := strings.Index(text[at:], "\n---")
		if i < 0 {
			return append(documents, document{text: text[start:]})
		}
		marker := at + i + 1
		if at = marker + len("---"); at == len(text) || strings.IndexByte(" \t\r\n", text[at]) >= 0 {
			documents, start = append(documents, document{text: text[start:marker]}), marker
		}
	}
}

// namesKind reports whether the text has the kind as the value of a key "kind". Descriptions mention many other kinds.
func namesKind(text, kind string) bool {
	const blanksAndQuotes = " \t\r\n\"'"
	for {
		before, after, found := strings.Cut(text, kind)
		if !found {
			return false
		}
		key, isValue := strings.CutSuffix(strings.TrimRight(before, blanksAndQuotes), ":")
		if isValue && strings.HasSuffix(strings.TrimRight(key, blanksAndQuotes), "kind") &&
			(after == "" || strings.IndexByte(blanksAndQuotes+",}", after[0]) >= 0) {
			return true
		}
		text = after
	}
}

func parseDefinition(text string) *definition {
	var d definition
	if yaml.Unmarshal([]byte(text), &d) != nil || d.Kind != "CustomResourceDefinition" {
		return nil
	}
	return &d
}
