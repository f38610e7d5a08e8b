package yamltree_test

import (
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

type table = map[string]any

// A fixture reads texts over three switches and a few other inputs. It has an assignment for each position of the switches.
type fixture struct {
	*value.Space
	reader      *yamltree.Reader
	root        *value.Slot
	a, b, c     bdd.Guard
	assignments []*value.Assignment
}

func newFixture() fixture {
	s := value.NewSpace(value.Reasonable, budget.NewMeter(), []kube.Version{{Major: 1, Minor: 30}}, []kube.Helm{kube.NewestHelm})
	x := fixture{Space: s, reader: yamltree.NewReader(s), root: value.NewSlot(value.ValuesKey, ".Values", table{
		"a": false, "b": false, "c": false, "name": "web", "port": 80.0, "extra": "", "labels": table{}, "args": []any{},
	}, nil)}
	x.a, x.b, x.c = s.Truthy(x.input("a")), s.Truthy(x.input("b")), s.Truthy(x.input("c"))
	for n := range 8 {
		set := table{"a": n&1 != 0, "b": n&2 != 0, "c": n&4 != 0}
		if n%3 == 1 { // out of step with each switch
			set["name"], set["port"], set["labels"], set["args"] = "db", 443.0, table{"app": "x", "tier": table{"z": 1.0}}, []any{"p", "q"}
		}
		in := s.Defaults
		for key, v := range set {
			in = in.With(value.Setting{Slot: x.root.Child(key), Value: v})
		}
		x.assignments = append(x.assignments, in)
	}
	return x
}

func (x fixture) input(key string) value.Value { return x.root.Child(key).Term() }

// call applies one of Helm's functions that cannot fail.
func (x fixture) call(name string, args ...value.Value) value.Value {
	env := &funcs.Env{Space: x.Space, Heap: heap.New(x.Space), YAML: x.reader}
	return x.Freeze((&funcs.Call{Env: env, Func: funcs.Lookup(name), Path: bdd.True, Args: args}).Do())
}

// text prints its parts one after the other.
func text(parts ...value.Value) *value.Text {
	t := &value.Text{}
	for _, part := range parts {
		t.Pieces = append(t.Pieces, value.Piece{Guard: bdd.True, Value: part})
	}
	return t
}

// when prints its parts only where g holds.
func when(g bdd.Guard, parts ...value.Value) *value.Text {
	return &value.Text{Pieces: []value.Piece{{Guard: g, Value: text(parts...)}}}
}

func holds(in *value.Assignment, g bdd.Guard) bool {
	truth, known := in.Holds(g)
	if !known {
		panic("a guard rests on something that is not modelled")
	}
	return truth
}

func (x fixture) doubted(tree *yamltree.Tree) (g bdd.Guard) {
	for _, doubt := range tree.Doubts {
		g = x.Or(g, doubt.Guard)
	}
	return g
}

// outline spells the nodes that are there in an assignment, with the children of each in brackets.
func outline(in *value.Assignment, edges []yamltree.Edge, children func(*yamltree.Node) []yamltree.Edge) string {
	var words []string
	for _, e := range edges {
		if !holds(in, e.Guard) {
			continue
		}
		word := map[yamltree.Form]string{yamltree.Document: "doc", yamltree.Item: "-", yamltree.Block: "|", yamltree.Splice: "splice", yamltree.Hole: "?"}[e.Form]
		switch e.Form {
		case yamltree.Entry:
			key, _ := in.Eval(e.Key)
			word = value.Print(key)
		case yamltree.Scalar:
			word = e.Sample.Value + e.Sample.ShortTag()
		}
		if below := outline(in, children(e.Node), children); below != "" {
			word += "(" + below + ")"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func ownChildren(n *yamltree.Node) []yamltree.Edge { return n.Children }
