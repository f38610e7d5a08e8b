package schema

// rules are what validation asks of a value in one place, beyond its form.
type rules struct {
	required bool   // as a field of its struct
	fallback string // the default, if hasDefault
	scope    scope  // on the metadata of a kind

	hasDefault  bool
	blankIsNull bool // decoding into a Go struct makes "" and null the same
	nullRefusal nullRefusal

	checks []scalarCheck

	keyCheck textCheck // of a map

	minItems     int
	listKeys     []string
	distinctKeys bool // validation wants them to differ, not only server-side apply
	isSet        bool
	uniqueFields []string
}

type scope uint8

const (
	unknownScope scope = iota
	namespaceScope
	clusterScope
)

// A nullRefusal says which requests the server refuses for a null.
type nullRefusal uint8

const (
	nullPasses nullRefusal = iota
	applyRefusesNull
	allRefuseNull
)

// Required returns the fields whose absence, or null, makes the server refuse a struct whatever its other fields are.
// The caller must not change the list.
func (t *Type) Required() []string {
	if t.form != structForm {
		return nil
	}
	t.record.once.Do(t.record.decode)
	return t.record.required
}

// Default returns the scalar that the server puts into an absent field of a struct.
func (t *Type) Default(field string) (string, bool) {
	if t.form != structForm || t.record.field(field) == nil {
		return "", false
	}
	of := t.record.field(field).Type
	return of.fallback, of.hasDefault
}

// A ListKey is a field that tells the items of a list apart. An item without it has the Default.
type ListKey struct{ Name, Default string }

// ListKeys returns the fields in all of which no two items of a list may agree.
// With onlyApply, server-side apply refuses such items but creating does not.
func (t *Type) ListKeys() (keys []ListKey, onlyApply bool) {
	for _, name := range t.listKeys {
		fallback, _ := t.element.Default(name)
		keys = append(keys, ListKey{name, fallback})
	}
	return keys, keys != nil && !t.distinctKeys
}

// UniqueFields returns the fields, other than a sole list key, that no two items of a list may share unless they are
// absent or empty. The caller must not change the list.
func (t *Type) UniqueFields() []string { return t.uniqueFields }

// IsSet reports whether the server refuses a list that holds one value twice.
func (t *Type) IsSet() bool { return t.isSet }

// MinItems returns how many items a list needs if it is there.
func (t *Type) MinItems() int {
	if t.form == listForm && t.required && t.blankIsNull {
		return max(t.minItems, 1)
	}
	return t.minItems
}

// RefusesNull reports whether every request with an explicit null in this place is refused.
func (t *Type) RefusesNull() bool { return t.required || t.nullRefusal == allRefuseNull }

// ApplyRefusesNull reports whether server-side apply refuses a null in this place, while creating takes it.
func (t *Type) ApplyRefusesNull() bool { return !t.required && t.nullRefusal == applyRefusesNull }

// RefusesKey says why the server refuses a key of a map, in words that follow "it", or returns "".
func (t *Type) RefusesKey(key string) string {
	if t.keyCheck == nil {
		return ""
	}
	return t.keyCheck(key)
}
