package schema

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// A step leads to a field of a struct, an entry of a map or an item of a list.
type step struct {
	key     string
	item    bool
	owner   *record    // nil unless the step leads to a field
	mapping *yaml.Node // that holds the key
}

// A path leads from the top of an object to a value.
type path []step

func (p path) String() string {
	if len(p) == 0 {
		return TopLevel
	}
	var text strings.Builder
	for i, s := range p {
		if s.item {
			text.WriteString("[]")
		} else if i > 0 {
			text.WriteByte('.')
		}
		text.WriteString(s.key)
	}
	return text.String()
}

// toField cuts the path after its last field.
func (p path) toField() path {
	for len(p) > 0 && p[len(p)-1].owner == nil {
		p = p[:len(p)-1]
	}
	return p
}

// owner returns the innermost struct.
func (p path) owner() *record {
	p = p.toField()
	return p[len(p)-1].owner
}
