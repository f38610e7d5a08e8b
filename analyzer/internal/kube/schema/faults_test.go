//go:build integration

package schema

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A fault is a rule of the tables that an object breaks.
type fault struct {
	rule      string // its struct, field and sort: "Container.name value"
	onlyApply bool
}

// ruleOwner names a struct in a fault. All apiVersions of a struct share the server's validation.
func ruleOwner(t *Type) string { return t.record.goName() }

// faultsIn holds a value without aliases to every rule, through the exported methods. at is the struct and field that it is in.
func faultsIn(n *yaml.Node, t *Type, at string) []fault {
	var faults []fault
	add := func(broken bool, sort string, onlyApply bool) {
		if broken {
			faults = append(faults, fault{at + " " + sort, onlyApply})
		}
	}
	switch {
	case typeOf(n) == jsonNull:
		add(t.RefusesNull() || t.ApplyRefusesNull(), "null", t.ApplyRefusesNull())
	case n.Kind == yaml.ScalarNode:
		add(n.Value == "" && t.Refuses(n) != "", "empty", false)
		add(n.Value != "" && t.Refuses(n) != "", "value", false)
	case n.Kind == yaml.SequenceNode && t.IsList():
		keys, onlyApply := t.ListKeys()
		add(len(n.Content) < t.MinItems(), "length", false)
		add(keys != nil && repeats(n, func(item *yaml.Node) string { return identity(item, keys) }), "keys", onlyApply)
		add(t.IsSet() && repeats(n, func(item *yaml.Node) string { return "=" + item.Value }), "set", false)
		for _, name := range t.UniqueFields() {
			add(repeats(n, func(item *yaml.Node) string { return textAt(item, name, "") }), "unique", false)
		}
		for _, item := range n.Content {
			faults = append(faults, faultsIn(item, t.Element(), at)...)
		}
	case n.Kind == yaml.MappingNode:
		for _, name := range t.Required() {
			if valueOf(n, name) == nil {
				faults = append(faults, fault{rule: ruleOwner(t) + "." + name + " required"})
			}
		}
		for entry := range slices.Chunk(n.Content, 2) {
			key, inner := entry[0].Value, at
			if add(t.RefusesKey(key) != "", "key", false); t.form == structForm {
				inner = ruleOwner(t) + "." + key
			}
			if f, ok := t.Field(key); ok {
				faults = append(faults, faultsIn(entry[1], f.Type, inner)...)
			}
		}
	}
	return faults
}

// repeats reports whether two items give the same text, other than "".
func repeats(list *yaml.Node, textOf func(item *yaml.Node) string) bool {
	seen := map[string]bool{}
	for _, item := range list.Content {
		text := textOf(item)
		if seen[text] {
			return true
		}
		seen[text] = text != ""
	}
	return false
}

func identity(item *yaml.Node, keys []ListKey) string {
	var texts []string
	for _, key := range keys {
		texts = append(texts, textAt(item, key.Name, key.Default))
	}
	return fmt.Sprintf("%q", texts)
}

func textAt(item *yaml.Node, name, absent string) string {
	if value := valueOf(item, name); value != nil && typeOf(value) != jsonNull {
		return value.Value
	}
	return absent
}

// rulesIn adds the rules of a type and of all below it, named as in a fault.
// It leaves out the list keys that only apply enforces, as apply reads the very markers that they come from.
func rulesIn(t *Type, at string, rules map[string]bool) {
	keys, onlyApply := t.ListKeys()
	for sort, holds := range map[string]bool{
		"value": t.checks != nil, "key": t.keyCheck != nil, "keys": keys != nil && !onlyApply,
		"unique": t.uniqueFields != nil, "set": t.isSet, "required": t.required,
	} {
		if holds {
			rules[at+" "+sort] = true
		}
	}
	switch {
	case t.element != nil:
		rulesIn(t.element, at, rules)
	case t.record != nil && !strings.HasSuffix(at, ".status"):
		for _, f := range t.record.fields() {
			rulesIn(f.Type, ruleOwner(t)+"."+f.name, rules)
		}
	}
}
