package rules

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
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
			if !key.Needed && !slices.ContainsFunc(p.misspellings(), func(m misspelling) bool { return slices.Equal(m.meant, key.Path()) }) {
				findings = append(findings, Finding{
					Severity: Note, At: p.keys().Find(key.Path()...).At(), Message: "nothing reads " + key.Parent.String() + "." + key.Name + ", so setting it has no effect",
					Help: "remove the key, or use it",
				})
			}
		}
		return findings
	},
})

// knowsAllReads reports whether the pass is over an application chart of which all files parse.
func (p *Pass) knowsAllReads() bool { return !p.Program.TakesData() && p.Survey.Unparsable() == nil }

func (p *Pass) findUsage() *usage.Usage {
	if !p.knowsAllReads() {
		return nil
	}
	return usage.Of(p.Space, p.Program, p.Facts, p.Finder.Values)
}

// findUnread returns the keys of the chart's values.yaml that are for the chart itself, and that it does not read.
func (p *Pass) findUnread() []usage.Unread {
	if p.usage() == nil {
		return nil
	}
	own := maps.Clone(p.root().Defaults)
	maps.DeleteFunc(own, func(key string, _ any) bool { return key == "global" || p.isForSubchart(key) })
	all := slices.DeleteFunc(p.usage().Unread(own), func(key usage.Unread) bool {
		if key.MayBeForMissing {
			return true
		}
		written := p.keys().Find(key.Path()...)
		return written == nil || written.Shared
	})
	slices.SortFunc(all, func(a, b usage.Unread) int { return p.keys().Find(a.Path()...).Compare(p.keys().Find(b.Path()...)) })
	return all[:min(len(all), budget.UnreadKeys)]
}
