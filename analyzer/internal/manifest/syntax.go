package manifest

import (
	"cmp"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	helmyaml "sigs.k8s.io/yaml"
)

// helmReads decodes a document as Helm does before it installs anything.
func helmReads(document string) error {
	var head struct {
		APIVersion, Kind string
		Metadata         *struct {
			Name        string
			Annotations map[string]string
		}
	}
	return helmyaml.Unmarshal([]byte(document), &head)
}

// BreaksUpTo reports whether Helm refuses a document for what stands before an offset.
func BreaksUpTo(document string, offset int) bool {
	refusal := helmReads(document)
	return refusal != nil && syntaxDefect(document, refusal, nil).Key <= offset
}

// hasUsualHead reports whether a document that parses has the shape that helmReads needs.
func hasUsualHead(root *yaml.Node) bool {
	is := func(n *yaml.Node, kind yaml.Kind) bool { return n == nil || n.Kind == kind || n.Tag == "!!null" }
	metadata := valueOf(root, "metadata")
	annotations := valueOf(metadata, "annotations")
	return is(root, yaml.MappingNode) && is(metadata, yaml.MappingNode) && is(annotations, yaml.MappingNode) &&
		is(valueOf(root, "apiVersion"), yaml.ScalarNode) && is(valueOf(root, "kind"), yaml.ScalarNode) && is(valueOf(metadata, "name"), yaml.ScalarNode) &&
		(annotations == nil || !slices.ContainsFunc(annotations.Content, func(n *yaml.Node) bool { return n.Kind != yaml.ScalarNode }))
}

var (
	complaintPrefix = regexp.MustCompile(`^(?:error [^:]*: |while decoding JSON: |yaml: |json: |line (\d+): )*`)
	wrongShape      = regexp.MustCompile(`^cannot unmarshal (\w+) into Go (?:value|struct field \w*\.(\S+)) of type .*`)
	grammarError    = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<)`)
)

// readError returns what an error says, and the line that it names or 0.
func readError(err error) (complaint string, line int) {
	if err == nil {
		return "", 0
	}
	m := complaintPrefix.FindStringSubmatch(err.Error())
	line, _ = strconv.Atoi(m[1])
	return err.Error()[len(m[0]):], line
}

// syntaxDefect words and places Helm's refusal of a document. own is the error of the parser with positions, if it has one.
func syntaxDefect(document string, refusal, own error) Defect {
	complaint, number := readError(refusal)
	lines := slices.Collect(Range{0, len(document)}.Lines(document))
	switch ownComplaint, ownNumber := readError(own); {
	case number > 0 && grammarError.MatchString(complaint):
		number++ // Helm's parser counts these from 0
	case ownNumber > 0 && ownComplaint == complaint:
		number = ownNumber // it names the start of the bad token, where Helm's names the end
	case number == 0:
		number = 1 + sort.Search(len(lines)-1, func(i int) bool {
			partial, _ := readError(helmReads(document[:lines[i].End]))
			return partial == complaint
		})
	}
	d := Defect{Class: Unparsable, Name: plainly(complaint)}
	for _, line := range lines[:min(number, len(lines))] {
		if line.HasContent(document) {
			d.Other, d.Key = d.Key, line.Trimmed(document).Start
		}
	}
	return d
}

// plainly rewords the complaints that speak of Go.
func plainly(complaint string) string {
	if strings.HasPrefix(complaint, "invalid map key") {
		return "a map or a list stands as a key"
	}
	m := wrongShape.FindStringSubmatch(complaint)
	if m == nil {
		return complaint
	}
	shape := cmp.Or(map[string]string{"array": "a list", "object": "a map"}[m[1]], "a "+m[1])
	if m[2] == "" {
		return "the document is " + shape + ", not a map"
	}
	return "Helm cannot read " + shape + " in " + strings.ToLower(m[2])
}
