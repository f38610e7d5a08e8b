package rules

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/usage"
)

var _ = register(&Rule{
	Name:     "unused-value",
	Summary:  "Nothing that runs reads this key of values.yaml, and removing it changes nothing.",
	Severity: "note",
	Text: `A key counts as read if any branch reads it, prints it as part of a whole, or passes it to something unknown. It also does if a
subchart, a dependency's condition, a YAML alias or a template in values.yaml or in a file may use it. A helper that nothing calls reads nothing.
A key stays if the schema requires it, or if a map that is tested would be empty without it.
A checksum of all the values reads none of them. Only the outermost unread key is reported, at most 500 in a chart, and nothing in a chart with a degraded file.

Templates that a user supplies for ` + "`tpl`" + ` could read any key, and are not taken into account.`,
	Example: Example{
		Values:   "port: 80\ntimeout: 30\n",
		Template: "port: {{ .Values.port }}\n",
		Mended:   "port: {{ .Values.port }}\ntimeout: {{ .Values.timeout }}\n",
	},
	check: func(p *Pass) (findings []Finding) {
		for _, key := range p.unread() {
			path := append(key.Parent.Path(), key.Name)
			if !key.Needed && !slices.ContainsFunc(p.misspellings(), func(m misspelling) bool { return slices.Equal(m.meant, path) }) {
				findings = append(findings, Finding{
					Severity: Note, At: key.At(), Message: "nothing reads " + key.Parent.String() + "." + key.Name + ", so setting it has no effect",
					Help: "remove the key, or use it",
				})
			}
		}
		return findings
	},
})

func (p *Pass) findUnread() []usage.Unread {
	if p.Program.TakesData() || p.Facts != p.Finder.Facts || p.Survey.Unparsable() != nil {
		return nil
	}
	return usage.Find(p.Space, p.Program, p.Finder.Facts, p.Finder.Values, p.keys)
}
