package schema

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

//go:generate go run ./generate structs.tsv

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
}

// A Type is that of a value.
type Type struct {
	form    form
	element *Type   // of a list or a map
	record  *record // of a struct
}

// A Field has First 0 and Last kube.Never where it lives as long as its struct.
type Field struct {
	name        string
	Type        *Type
	First, Last int
}

// A record is a Go struct over all minors. Its row is decoded when a document first reaches it.
type record struct {
	recordName
	once    sync.Once
	list    []Field // sorted by name
	byName  map[string]*Field
	partial bool // a kind that has no row: only its metadata is known
}

type recordName struct{ apiVersion, name string }

var records struct {
	sync.RWMutex
	byName map[recordName]*record
}

func recordOf(apiVersion, name string) *record {
	key := recordName{apiVersion, name}
	records.RLock()
	r := records.byName[key]
	records.RUnlock()
	if r != nil {
		return r
	}
	records.Lock()
	defer records.Unlock()
	if records.byName == nil {
		records.byName = map[recordName]*record{}
	}
	if records.byName[key] == nil {
		records.byName[key] = &record{recordName: key}
	}
	return records.byName[key]
}

// goName drops the mark of a row that joins several Go types.
func (r *record) goName() string {
	name, _, _ := strings.Cut(r.name, "~")
	return name
}

func (r *record) field(name string) *Field {
	r.once.Do(r.decode)
	return r.byName[name]
}

func (r *record) isPartial() bool {
	r.once.Do(r.decode)
	return r.partial
}

func (r *record) fields() []Field {
	r.once.Do(r.decode)
	return r.list
}

func (r *record) decode() {
	row, ok := findRow(r.apiVersion + "." + r.name)
	if !ok {
		row, r.partial = "metadata:meta.k8s.io/v1.ObjectMeta", true
	}
	cells := strings.Fields(row)
	r.list, r.byName = make([]Field, len(cells)), make(map[string]*Field, len(cells))
	for i, cell := range cells {
		name, rest, _ := strings.Cut(cell, ":")
		spelling, bounds, _ := strings.Cut(rest, ":")
		first, last, _ := strings.Cut(bounds, "-")
		r.list[i] = Field{name, decodeType(spelling, r.apiVersion), minorOr(first, 0), minorOr(last, kube.Never)}
		r.byName[name] = &r.list[i]
	}
}

// findRow searches the text itself, so that no index has to be built.
func findRow(name string) (string, bool) {
	for rows := table; rows != ""; {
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
