package witness

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/parser"
)

// checkThroughHelm gives the flags to Helm's parser of --set and --set-json.
func checkThroughHelm(t rapid.TB, values map[string]any) {
	t.Helper()
	var flags parser.Values
	for _, a := range Flags(values) {
		switch a.Name {
		case "--set":
			flags.Set = append(flags.Set, a.String())
		case "--set-json":
			flags.SetJSON = append(flags.SetJSON, a.String())
		case "--set-string":
			flags.SetString = append(flags.SetString, a.String())
		default:
			t.Fatalf("unknown flag %s", a.Name)
		}
	}
	if got, err := flags.Merge(); err != nil || !reflect.DeepEqual(got, values) {
		t.Errorf("%#v\ncomes back from %q\nas %#v, %v", values, flags, got, err)
	}
}

func TestFlagsKeepTypes(t *testing.T) {
	for _, v := range []any{
		true, nil, int64(0), int64(-3), 1.0, 1.5, 1e21, "", "text", "true", "Null", "1", "007", "1.0", "a,b", "{a}", `a\`, "a=b", "a\n",
		map[string]any{}, []any{}, []any{int64(1), 1.0, nil}, []any{map[string]any{"a.b": int64(1), "c": "d"}}, []any{[]any{"x", int64(2)}},
	} {
		checkThroughHelm(t, map[string]any{"outer": map[string]any{"key": v}})
	}
}

func TestFlagsKeepKeys(t *testing.T) {
	for _, key := range []string{"kubernetes.io/name", "a,b", "a=b", "a[0]", `a\b`, "a b", "größe", "0", "{a}"} {
		checkThroughHelm(t, map[string]any{key: true})
		checkThroughHelm(t, map[string]any{"outer": map[string]any{key: 1.0}})
	}
}

func anyTable(depth int) *rapid.Generator[map[string]any] {
	return rapid.MapOfN(rapid.StringMatching(`[ab][a.,=\[\]\\ /-]{0,3}`), anyValue(depth), 0, 3)
}

func anyValue(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{
		rapid.Bool().AsAny(), rapid.Int64().AsAny(), rapid.Float64Range(-1e9, 1e9).AsAny(), rapid.String().AsAny(), rapid.Just[any](nil),
	}
	if depth > 0 {
		kinds = append(kinds, anyTable(depth-1).AsAny(), rapid.SliceOfN(anyValue(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestFlagsRoundTrip(t *testing.T) {
	values := anyTable(3)
	rapid.Check(t, func(t *rapid.T) { checkThroughHelm(t, values.Draw(t, "values")) })
}
