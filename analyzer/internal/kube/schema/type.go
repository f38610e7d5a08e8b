package schema

import (
	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// Of returns the type of a built-in kind. For any other, it takes all values.
func Of(t kube.Type) *Type {
	if _, builtIn := kube.Lookup(t.APIVersion, t.Kind); !builtIn {
		return anyType
	}
	return &Type{form: structForm, record: recordOf(t.APIVersion, t.Kind)}
}

var anyType = &Type{form: anyForm}

// Name returns the Go name of a built-in struct, or "".
func (t *Type) Name() string {
	if t.form != structForm || t.record.isCustom() {
		return ""
	}
	return t.record.goName()
}

// IsAny reports whether the type takes all values.
func (t *Type) IsAny() bool { return t.form == anyForm }

// IsList reports whether the type is a list.
func (t *Type) IsList() bool { return t.form == listForm }

// IsStruct reports whether the type has fields of fixed names.
func (t *Type) IsStruct() bool { return t.form == structForm && !t.record.isPartial() }

// Element returns the type of a list's items.
func (t *Type) Element() *Type { return t.element }

// Field returns what a struct or a map holds under a key.
func (t *Type) Field(key string) (_ Field, ok bool) {
	switch {
	case t.form == mapForm:
		return Field{Type: t.element, Last: kube.Never}, true
	case t.form == structForm && t.record.field(key) != nil:
		return *t.record.field(key), true
	case t.form == anyForm, t.form == structForm && t.record.isPartial():
		return Field{Type: anyType, Last: kube.Never}, true
	}
	return Field{}, false
}

// Accepts reports whether decoding takes a value, with all that is in it, on some minor.
func (t *Type) Accepts(value *yaml.Node) bool {
	if value.Content == nil {
		return judge(value, t.form) == accepted
	}
	c := checker{quiet: true}
	c.checkValue(nil, value, t, minors{kube.Never, 0})
	return c.problems == nil
}

// StringFieldNotIn returns the first field of a struct that takes a string and that another type lacks, or "".
func (t *Type) StringFieldNotIn(other *Type) string {
	if t.form != structForm {
		return ""
	}
	for _, f := range t.record.fields() {
		if _, shared := other.Field(f.name); !shared && f.Type.form == stringForm {
			return f.name
		}
	}
	return ""
}
