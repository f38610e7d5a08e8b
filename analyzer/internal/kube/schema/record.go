package schema

import (
	"strings"
	"sync"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// A record is a Go struct over all minors, or an object in a CustomResourceDefinition.
// It is decoded when a document first reaches it.
type record struct {
	recordName
	inherited []directive   // what the structs around it say about its fields
	define    func(*record) // fills in a custom record; nil for a built-in one

	once     sync.Once
	list     []Field // sorted by name
	byName   map[string]*Field
	required []string
	partial  bool // it takes other fields too, as does a kind that has no row
}

type recordName struct {
	apiVersion, name string
	validated        bool // the server is known to validate the struct in this place, beside decoding it
}

var records struct {
	sync.RWMutex
	byName map[recordName]*record
}

func recordOf(apiVersion, name string) *record {
	return sharedRecord(recordName{apiVersion: apiVersion, name: name})
}

func sharedRecord(key recordName) *record {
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

func (r *record) isCustom() bool { return r.define != nil }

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
	if r.isCustom() {
		r.define(r)
	} else {
		r.decodeRow()
	}
	r.byName = make(map[string]*Field, len(r.list))
	for i := range r.list {
		r.byName[r.list[i].name] = &r.list[i]
	}
	if !r.isCustom() {
		r.applyDirectives()
	}
	for _, f := range r.list {
		if f.Type.required {
			r.required = append(r.required, f.name)
		}
	}
}

func (r *record) decodeRow() {
	row, ok := findRow(table, r.apiVersion+"."+r.name)
	if !ok {
		row, r.partial = "metadata:"+objectMeta, true
	}
	cells := strings.Fields(row)
	r.list = make([]Field, len(cells))
	for i, cell := range cells {
		name, rest, _ := strings.Cut(cell, ":")
		spelling, bounds, _ := strings.Cut(rest, ":")
		first, last, _ := strings.Cut(bounds, "-")
		r.list[i] = Field{name, decodeType(spelling, r.apiVersion), minorOr(first, 0), minorOr(last, kube.Never)}
	}
}
