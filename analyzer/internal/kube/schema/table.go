package schema

import (
	_ "embed"
	"strconv"
	"strings"
)

//go:generate go run ./generate

// table has one row for each struct, sorted by name. See docs/kubernetes-releases.md.
//
//go:embed structs.tsv
var table string

// A form is a family of JSON values.
type form uint8

const (
	anyForm form = iota
	structForm
	listForm
	mapForm
	stringForm
	boolForm
	int32Form
	int64Form
	intOrStringForm
	quantityForm
	bytesForm
	timeForm
	microTimeForm
	durationForm
	numberForm
	int64OrStringForm
)

// forms holds how the table spells each form, and how a message names it.
var forms = [...]struct{ spelling, want string }{
	anyForm:         {"any", ""},
	structForm:      {"", "a map"},
	listForm:        {"[]", "a list"},
	mapForm:         {"{}", "a map"},
	stringForm:      {"string", "a string"},
	boolForm:        {"bool", "a boolean"},
	int32Form:       {"int32", "an integer"},
	int64Form:       {"int64", "an integer"},
	intOrStringForm: {"intorstring", "an integer or a string"},
	quantityForm:    {"quantity", "a quantity"},
	bytesForm:       {"bytes", "a base64 string"},
	timeForm:        {"time", "an RFC 3339 time"},
	microTimeForm:   {"microtime", "an RFC 3339 time with microseconds"},
	durationForm:    {"duration", "a duration"},

	// Only custom resources have these.
	numberForm:        {"number", "a number"},
	int64OrStringForm: {"int64orstring", "an integer or a string"},
}

// A Type is that of a value.
type Type struct {
	form    form
	element *Type   // of a list or a map
	record  *record // of a struct
	rules
}

// A Field has First 0 and Last kube.Never where it lives as long as its struct.
type Field struct {
	name        string
	Type        *Type
	First, Last int
}

// findRow searches the text itself, so that no index has to be built.
func findRow(rows, name string) (string, bool) {
	for rows != "" {
		start := strings.LastIndexByte(rows[:len(rows)/2], '\n') + 1
		row, after, _ := strings.Cut(rows[start:], "\n")
		switch key, cells, _ := strings.Cut(row, "\t"); {
		case key == name:
			return cells, true
		case key < name:
			rows = after
		default:
			rows = rows[:start]
		}
	}
	return "", false
}

func decodeType(spelling, apiVersion string) *Type {
	for _, collection := range [...]form{listForm, mapForm} {
		if element, ok := strings.CutPrefix(spelling, forms[collection].spelling); ok {
			return &Type{form: collection, element: decodeType(element, apiVersion)}
		}
	}
	for f := range forms {
		if forms[f].spelling == spelling {
			return &Type{form: form(f)}
		}
	}
	if dot := strings.LastIndexByte(spelling, '.'); dot >= 0 {
		apiVersion, spelling = spelling[:dot], spelling[dot+1:]
	}
	return &Type{form: structForm, record: recordOf(apiVersion, spelling)}
}

func minorOr(text string, absent int) int {
	if text == "" {
		return absent
	}
	minor, _ := strconv.Atoi(text) // the generator wrote it
	return minor
}
