package manifest

import (
	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
)

// A Class is one way in which a document can be wrong.
type Class uint8

// The classes.
const (
	Unparsable Class = iota
	DuplicateKey
	BadField
)

// A Defect is something wrong with one document. Its offsets count from the start of that.
type Defect struct {
	Class Class
	// Name is the parser's complaint, the repeated key or the field's path.
	Name string
	// Key is where the key starts, and Other where its twin or its value does.
	// For Unparsable, they are the first bad line and the one before it.
	Key, Other int
	// The rest is set for BadField.
	Type  kube.Type
	Field schema.Problem
}

// Same reports whether two defects, of different outputs of one file, look like one.
func (d Defect) Same(other Defect) bool {
	return d.Class == other.Class && (d.Class == Unparsable || d.Name == other.Name && d.Type == other.Type && d.Field.Fault == other.Field.Fault)
}

// A Cluster is what a document is judged for: it goes to the minor Current, and is promised to work from Oldest on.
type Cluster struct {
	Oldest, Current int
	Catalog         *schema.Catalog
}

// Inspect returns the defects of a document. If it does not parse, that is the only one.
func Inspect(document string, cluster Cluster) []Defect {
	var root yaml.Node
	err := yaml.Unmarshal(withoutBlockScalars(document), &root)
	if err == nil && len(root.Content) == 0 {
		return nil
	}
	in := inspector{text: document, cluster: cluster}
	if err == nil {
		in.findDuplicates(root.Content[0])
	}
	// Helm's parser has the last word, but it is slower and knows no positions.
	if err != nil || in.oddKey || !hasUsualHead(root.Content[0]) {
		if refusal := helmReads(document); refusal != nil {
			return []Defect{syntaxDefect(document, refusal, err)}
		}
	}
	if err == nil {
		in.checkFields(root.Content[0])
	}
	if in.defects != nil && unknownHook(document) != "" {
		return nil
	}
	return in.defects
}

// valueOf returns what a mapping holds under a key: the last, if there are several.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	if mapping != nil && mapping.Kind == yaml.MappingNode {
		for i := len(mapping.Content) - 2; i >= 0; i -= 2 {
			if mapping.Content[i].Value == key {
				return mapping.Content[i+1]
			}
		}
	}
	return nil
}

type inspector struct {
	text       string
	cluster    Cluster
	lineStarts []int
	defects    []Defect
	oddKey     bool // one is null or no scalar, so the document has no JSON form
}

func (in *inspector) offsetOf(n *yaml.Node) int {
	if in.lineStarts == nil {
		for line := range (Range{0, len(in.text)}).Lines(in.text) {
			in.lineStarts = append(in.lineStarts, line.Start)
		}
	}
	start, column := in.lineStarts[min(n.Line, len(in.lineStarts))-1], 0
	for i := range in.text[start:] {
		if column++; column == n.Column {
			return start + i
		}
	}
	return len(in.text) - 1
}

func (in *inspector) findDuplicates(n *yaml.Node) {
	if n.Kind == yaml.MappingNode {
		// After the first, they most often have one cause: a lost dash or ---.
		seen, reported := map[string]*yaml.Node{}, false
		for i := 0; i < len(n.Content); i += 2 {
			key := n.Content[i]
			if key.Kind != yaml.ScalarNode || key.Tag == "!!null" {
				in.oddKey = true
			} else if first := seen[key.Value]; first != nil && key.Tag == first.Tag && key.Tag != "!!merge" && !reported {
				reported = true
				in.defects = append(in.defects, Defect{Class: DuplicateKey, Name: key.Value, Key: in.offsetOf(key), Other: in.offsetOf(first)})
			}
			seen[key.Value] = key
		}
	}
	for _, child := range n.Content {
		in.findDuplicates(child)
	}
}

func (in *inspector) checkFields(object *yaml.Node) {
	version, kind := valueOf(object, "apiVersion"), valueOf(object, "kind")
	if version == nil || kind == nil {
		return
	}
	if items := valueOf(object, "items"); items != nil && kube.IsList(kind.Value) {
		for _, item := range items.Content {
			in.checkFields(item)
		}
		return
	}
	for _, problem := range in.cluster.Catalog.Check(object, version.Value, kind.Value, in.cluster.Oldest, in.cluster.Current) {
		if problem.Malformed && problem.Value.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			continue // only a part of it was read
		}
		d := Defect{Class: BadField, Name: problem.Path, Type: kube.Type{APIVersion: version.Value, Kind: kind.Value}, Field: problem, Other: in.offsetOf(problem.Value)}
		if d.Key = d.Other; problem.Key != nil {
			d.Key = in.offsetOf(problem.Key)
		}
		in.defects = append(in.defects, d)
	}
}
