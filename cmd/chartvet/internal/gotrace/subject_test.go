package gotrace_test

// This file is both compiled into the tests and analysed by them.

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"reflect"
	"slices"
	"text/template"
	"time"
)

type (
	label string
	item  struct{ Name string }
	base  struct{ ID uint8 }
	table map[string]int
)

func (item) Value() string         { return "v" }
func (*item) Pointer() string      { return "p" }
func (item) Add(a, b int) int      { return a + b }
func (item) Check() (bool, error)  { return true, nil }
func (item) Nothing()              {}
func (item) Pair() (string, error) { return "", nil }
func (item) Two() (int, int)       { return 1, 2 }
func (table) Size() int            { return 1 }

type subject struct {
	*base
	Text     string
	Label    label
	Int      int
	Int64    int64
	Float    float64
	Bool     bool
	Item     item
	Ptr      *item
	Items    []item
	ListPtr  *[]item
	Array    [1]item
	ByName   map[string]item
	ByLabel  map[label]item
	ByInt    map[int64]item
	Table    table
	Func     func(int) item
	Seq      iter.Seq[item]
	Seq2     iter.Seq2[string, item]
	Time     time.Time
	Duration time.Duration
	Stringer fmt.Stringer
	Err      error
	hidden   int
}

// newSubject leaves nothing empty, so that each failure which the types allow for happens.
func newSubject() subject {
	items, byName := []item{{"a"}}, map[string]item{"a": {"a"}}
	return subject{
		&base{1}, "a", "a", 1, 1, 1, true, items[0], &items[0], items, &items, [1]item{}, byName, map[label]item{"a": {}}, map[int64]item{0: {}, 1: {}},
		table{"a": 1}, func(int) item { return item{} }, slices.Values(items), maps.All(byName), time.Unix(1, 0), 1, time.Second, errors.New("e"), 1,
	}
}

func execute(text string) error {
	t, err := template.New("").Funcs(template.FuncMap{
		"text": func(string) string { return "" }, "label": func(label) int { return 1 }, "float": func(float64) int { return 1 },
		"unsigned": func(uint) int { return 1 }, "wide": func(int64) int { return 1 }, "item": func(i item) item { return i },
		"pointer": func(i *item) *item { return i }, "stringer": func(fmt.Stringer) int { return 1 }, "anything": func(any) int { return 1 },
		"list": func([]item) int { return 1 }, "many": func(int, ...string) int { return 1 }, "reflected": func(reflect.Value) int { return 1 },
	}).Parse(text)
	if err != nil {
		return err
	}
	return t.Execute(io.Discard, newSubject())
}
