package yamltree_test

import (
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
	helmyaml "sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

// eachOutput generates a text, and gives the check that prepare returns what it prints in each assignment.
func eachOutput(t *testing.T, prepare func(*rapid.T, fixture, value.Value) func(in *value.Assignment, output string)) {
	rapid.Check(t, func(t *rapid.T) {
		x := newFixture()
		w := &writer{fixture: x, t: t, hasBlocks: rapid.Bool().Draw(t, "blocks")}
		symbolic := text("kind: x", w.collection(0, 2, false), "\n")
		check := prepare(t, x, symbolic)
		for _, in := range x.assignments {
			output, err := in.Eval(symbolic)
			if err != nil {
				t.Fatal(err)
			}
			check(in, output.(string))
		}
	})
}

func TestTreeIsWhatAParserReads(t *testing.T) {
	var sure, broken, needless int
	eachOutput(t, func(t *rapid.T, x fixture, symbolic value.Value) func(*value.Assignment, string) {
		tree := x.reader.Read(symbolic, bdd.True)
		doubted := x.doubted(tree)
		return func(in *value.Assignment, output string) {
			var document yaml.Node
			switch err := parse(output, &document); {
			case err != nil && !holds(in, doubted):
				t.Fatalf("no doubt about\n%s%v", output, err)
			case err != nil:
				broken++
			case holds(in, doubted):
				needless++
			default:
				if got, want := shapeOfTree(in, tree.Documents[0].Node), shapeOf(document.Content[0]); !slices.Equal(got, want) {
					t.Fatalf("in\n%sgot  %q\nwant %q", output, got, want)
				}
				sure++
			}
		}
	})
	// Doubting everything would pass the rest.
	if t.Logf("%d sure, %d broken, %d doubted but proper", sure, broken, needless); !t.Failed() && (broken == 0 || sure < 5*needless) {
		t.Error("too little was compared")
	}
}

// parse reads to the end, where Unmarshal would stop at the first line that does not belong to the document.
func parse(output string, document *yaml.Node) error {
	decoder := yaml.NewDecoder(strings.NewReader(output))
	if err := decoder.Decode(document); err != nil {
		return err
	}
	if err := decoder.Decode(&yaml.Node{}); err != io.EOF { //nolint:errorlint // never wrapped
		return err
	}
	return nil
}

// shapeOf lists the keys, dashes and types of scalars below a node, with brackets for the nesting.
// The text of scalars is left to the test of Decode, as the tree holds only samples of it.
func shapeOf(n *yaml.Node) (shape []string) {
	switch {
	case n.Tag == "!!null":
	case n.Kind == yaml.ScalarNode, n.Style == yaml.FlowStyle:
		return []string{n.Tag}
	case n.Kind == yaml.SequenceNode:
		for _, item := range n.Content {
			shape = append(shape, nest("-", shapeOf(item))...)
		}
	default:
		for pair := range slices.Chunk(n.Content, 2) {
			shape = append(shape, nest(pair[0].Value, shapeOf(pair[1]))...)
		}
	}
	return shape
}

func nest(head string, below []string) []string {
	return append(append([]string{head + "("}, below...), ")")
}

func shapeOfTree(in *value.Assignment, n *yamltree.Node) (shape []string) {
	for _, child := range n.Children {
		switch form := child.Form; {
		case !holds(in, child.Guard):
		case form == yamltree.Entry:
			key, _ := in.Eval(child.Key)
			shape = append(shape, nest(value.Print(key), shapeOfTree(in, child.Node))...)
		case form == yamltree.Item:
			shape = append(shape, nest("-", shapeOfTree(in, child.Node))...)
		case form == yamltree.Scalar:
			shape = append(shape, shapeOf(child.Sample)...)
		case form == yamltree.Block:
			return append(shape, "!!str")
		case form == yamltree.Splice:
			var spliced yaml.Node
			plain, _ := in.Eval(child.Value)
			_ = spliced.Encode(plain)
			shape = append(shape, shapeOf(&spliced)...)
		default:
			shape = append(shape, "a hole")
		}
	}
	return shape
}

func TestDecodeIsFromYaml(t *testing.T) {
	eachOutput(t, func(t *rapid.T, x fixture, symbolic value.Value) func(*value.Assignment, string) {
		decoded := x.call("fromYaml", symbolic)
		return func(in *value.Assignment, output string) {
			want := table{}
			if err := helmyaml.Unmarshal([]byte(output), &want); err != nil {
				want = table{"Error": err.Error()}
			}
			if got, err := in.Eval(decoded); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("in\n%sgot  %#v (%v)\nwant %#v", output, got, err, want)
			}
		}
	})
}
