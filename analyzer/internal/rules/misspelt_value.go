package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/usage"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
)

var _ = register(&Rule{
	Name:     "misspelt-value",
	Summary:  "A key that is read does not exist, while a near twin beside it is never read.",
	Severity: "warning",
	Text: `Users set the key that values.yaml shows, and nothing happens. The twin is then not reported as ` + "`unused-value`" + `.
If the misspelling makes rendering fail, it is reported as that failure instead.`,
	Example: Example{
		Values:   "annotations: {}\n",
		Template: "annotations: {{ toJson .Values.anotations }}\n",
		Mended:   "annotations: {{ toJson .Values.annotations }}\n",
	},
	check: func(p *Pass) (findings []Finding) {
		for _, m := range p.misspellings() {
			if slices.ContainsFunc(p.failures(), func(f *failure) bool { return f.fault.Subject != nil && f.fault.Subject.Within(m.read) }) {
				continue
			}
			f := Finding{
				Severity: Warning, At: m.read.ReadAt.Span(), Help: "did you mean " + m.meant.Name + "? If not, rename it in values.yaml",
				Message: fmt.Sprintf("values.yaml has no %s, and nothing reads its %s", m.read, m.meant.Name),
			}
			f.relate(m.meant.At(), "this is never read")
			findings = append(findings, f)
		}
		return findings
	},
})

type misspelling struct {
	read  *value.Slot
	meant usage.Unread
}

func (p *Pass) findMisspellings() (all []misspelling) {
	absent := map[*value.Slot]map[string]*value.Slot{}
	for _, key := range p.unread() {
		if absent[key.Parent] == nil {
			absent[key.Parent] = p.absentReads(key.Parent)
		}
		name, reads := strings.ToLower(key.Name), absent[key.Parent]
		if reads[name] == nil {
			name = nearest(name, slices.Sorted(maps.Keys(reads)))
		}
		if slot := reads[name]; slot != nil && p.isEditable(slot.ReadAt.File) && !p.root().ShowsInComment(slot.Path()) {
			all = append(all, misspelling{slot, key})
			delete(reads, name)
		}
	}
	return all
}

// absentReads returns, by their names in lower case, the keys of a map that are read and that values.yaml lacks.
func (p *Pass) absentReads(parent *value.Slot) map[string]*value.Slot {
	reads := map[string]*value.Slot{}
	for _, slot := range parent.Children() {
		if _, written := chart.At(p.root().Defaults, slot.Path()...); !written && slot.Default == nil && slot.ReadAt.File != nil && len(reads) < budget.AbsentKeys {
			reads[strings.ToLower(slot.Key)] = slot
		}
	}
	return reads
}
