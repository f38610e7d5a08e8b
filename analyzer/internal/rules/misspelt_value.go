package rules

import (
	"fmt"
	"slices"
	"strings"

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
			f.relate(m.meant.At, "this is never read")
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
	for _, key := range p.unread() {
		absent := map[string]*value.Slot{}
		var names []string
		for _, slot := range key.Parent.Children() {
			if _, written := chart.At(p.root().Defaults, slot.Path()...); !written && slot.Default == nil && slot.ReadAt.File != nil {
				absent[strings.ToLower(slot.Key)], names = slot, append(names, strings.ToLower(slot.Key))
			}
		}
		name := strings.ToLower(key.Name)
		if absent[name] == nil {
			name = nearest(name, names)
		}
		if slot := absent[name]; slot != nil && p.isEditable(slot.ReadAt.File) && !p.root().ShowsInComment(slot.Path()) &&
			!slices.ContainsFunc(all, func(m misspelling) bool { return m.read == slot }) {
			all = append(all, misspelling{slot, key})
		}
	}
	return all
}
