// Package schema knows the types of built-in and custom Kubernetes objects, over a range of minors: what strict decoding
// takes, and what validation asks of each value on its own.
package schema

import (
	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// A Fault is a way in which a field can be wrong.
type Fault int

// The faults.
const (
	Unknown   Fault = iota // no minor has the field
	WrongType              // decoding refuses the value
	TooNew                 // the oldest minor lacks the field, and a later one has it
	Removed                // a minor that still serves the apiVersion has dropped the field
)

// A Problem is one fault at one place of an object.
type Problem struct {
	Fault      Fault
	Key, Value *yaml.Node // never aliases; Key is nil for a list item of the wrong type
	Path       string     // spec.template.spec.containers[].ports
	Owner      string     // the Go type that holds or lacks the field: "Container"; in a custom kind, its path
	Want       string     // WrongType: "a string", "an integer", "a list", "a map", ...
	Malformed  bool       // WrongType: the type is right, but the text does not parse or the number is out of range
	Minor      int        // TooNew: the first minor with the field; Removed: the first without it
	Elsewhere  []string   // Unknown: other apiVersions of the kind that have the field at this path
	Belongs    string     // Unknown: a near path whose type has a field of this name; TopLevel, or "" for none
	Siblings   []string   // Unknown: the fields that Owner has
}

// TopLevel is the path of the object itself.
const TopLevel = "."

// Check judges one object, a mapping node, for the Kubernetes minors from oldest to newest.
// It returns nil for a kind that is not built in, and is safe for concurrent use.
func Check(object *yaml.Node, apiVersion, kind string, oldest, newest int) []Problem {
	api, ok := kube.Lookup(apiVersion, kind)
	if !ok {
		return nil
	}
	served := minors{max(oldest, api.First), min(newest, api.Last)}
	if served.oldest > served.newest {
		served.newest = 0 // no minor serves the apiVersion, so none has dropped a field of it
	}
	return checkObject(object, recordOf(apiVersion, kind), served)
}

func checkObject(object *yaml.Node, kind *record, on minors) []Problem {
	if object == nil || object.Kind != yaml.MappingNode {
		return nil
	}
	c := checker{root: kind}
	c.checkEntries(object, &Type{form: structForm, record: kind}, on)
	if len(c.problems) == 0 {
		return nil
	}
	return c.problems
}

// minors are those on which a field must exist.
type minors struct{ oldest, newest int }

// A checker walks one object. It lives on the stack, so that a sound object costs no allocation.
type checker struct {
	root     *record
	steps    [maxDepth]step
	depth    int
	aliases  aliasBudget
	problems []Problem
	quiet    bool // problems need no words
}

// maxDepth is beyond the deepest built-in field. Only a struct that holds itself can reach it.
const maxDepth = 32

func (c *checker) path() path { return c.steps[:c.depth] }

func (c *checker) checkValue(key, value *yaml.Node, s *Type, on minors) {
	if value == nil || c.depth == maxDepth {
		return
	}
	switch verdict := judge(value, s.form); {
	case verdict != accepted:
		want := forms[s.form].want
		if verdict == malformed && s.form != int64Form && s.form != int64OrStringForm && typeOf(value) == jsonNumber {
			want = "a 32-bit integer"
		}
		c.report(Problem{Fault: WrongType, Key: key, Value: value, Want: want, Malformed: verdict == malformed})
	case s.form == listForm:
		c.steps[c.depth] = step{item: true}
		c.depth++
		for _, item := range value.Content {
			c.checkValue(nil, c.aliases.follow(item), s.element, on)
		}
		c.depth--
	case s.form == structForm || s.form == mapForm:
		c.checkEntries(value, s, on)
	}
}

func (c *checker) checkEntries(mapping *yaml.Node, s *Type, on minors) {
	entries := c.aliases.entries(mapping)
	c.depth++
	for i := 0; i+1 < len(entries); i += 2 {
		key, value := c.aliases.follow(entries[i]), c.aliases.follow(entries[i+1])
		if key == nil || value == nil || key.Kind != yaml.ScalarNode {
			continue
		}
		c.steps[c.depth-1] = step{key: key.Value, owner: s.record, mapping: mapping}
		before := len(c.problems)
		if s.form == mapForm {
			c.checkValue(key, value, s.element, on)
		} else {
			c.checkField(key, value, s.record, on)
		}
		// Of two equal keys, only the last reaches the API server.
		if len(c.problems) > before && hasKey(entries[i+2:], key.Value) {
			c.problems = c.problems[:before]
		}
	}
	c.depth--
}

func (c *checker) checkField(key, value *yaml.Node, owner *record, on minors) {
	f := owner.field(key.Value)
	if f == nil {
		if !owner.partial && c.quiet {
			c.report(Problem{})
		} else if !owner.partial {
			c.report(Problem{
				Fault: Unknown, Key: key, Value: value,
				Elsewhere: elsewhere(c.root, c.path()), Belongs: belongs(c.path(), value), Siblings: siblings(owner, on),
			})
		}
		return
	}
	// What lies inside a missing field is missing too, and is not reported again.
	if f.First > on.oldest {
		c.report(Problem{Fault: TooNew, Key: key, Value: value, Minor: f.First})
		on.oldest = kube.Never
	}
	if f.Last < on.newest {
		c.report(Problem{Fault: Removed, Key: key, Value: value, Minor: f.Last + 1})
		on.newest = 0
	}
	c.checkValue(key, value, f.Type, on)
}

func (c *checker) report(p Problem) {
	if !c.quiet {
		p.Path, p.Owner = c.path().String(), c.path().owner().goName()
	}
	c.problems = append(c.problems, p)
}
