package trial

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

// A view is a file as it comes out in one assignment.
type view struct {
	*manifest.Layout
	file       *file
	assignment *value.Assignment
	// unknown holds where the documents that were asked about have lines that are not known.
	unknown bdd.Guard
}

type inspection struct {
	text    string
	cluster manifest.Cluster
}

func (t *Trial) view(f *file, a *value.Assignment) *view {
	return &view{Layout: manifest.Lay(t.space, a, f.Text, f.Guard), file: f, assignment: a}
}

// occurrences returns the defects of the documents that a node has a part in. It leaves out those that are not known well enough.
func (t *Trial) occurrences(v *view, at source.Site) (all []occurrence) {
	cluster := manifest.Cluster{Catalog: t.catalog, Oldest: t.Oldest, Current: t.space.Kubes[v.assignment.Kube].Minor}
	if t.Oldest == 0 {
		cluster.Oldest = cluster.Current
	}
	for _, r := range manifest.Split(v.Text) {
		if !slices.ContainsFunc(v.LeavesOf(r), func(leaf *manifest.Part) bool { return leaf.IsIn(at) }) {
			continue
		}
		if unknown := v.UnknownLines(r); unknown != nil {
			for _, leaf := range unknown {
				v.unknown = t.space.Or(v.unknown, leaf.Where(t.space))
			}
			continue
		}
		key := inspection{r.In(v.Text), cluster}
		defects, known := t.inspected[key]
		if !known {
			t.space.Spend(len(key.text) / budget.ParsedPerStep)
			defects = manifest.Inspect(key.text, cluster)
			t.inspected[key] = defects
		}
		for _, defect := range defects {
			all = append(all, occurrence{v, defect, r})
		}
	}
	return all
}
