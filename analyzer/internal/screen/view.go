package screen

import (
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/ahead"
)

// A view is a file as it comes out in one world.
type view struct {
	*manifest.Layout
	file      *file
	world     *value.World
	documents []document
}

type document struct {
	manifest.Range
	defects func() []manifest.Defect
}

type inspection struct {
	text   string
	minors manifest.Minors
}

// view leaves out the documents that are not known well enough. It starts to parse the others on any idle core.
func (sc *screener) view(f *file, w *value.World) *view {
	v := &view{Layout: manifest.Lay(sc.Space, w, f.Text, f.Guard), file: f, world: w}
	minors := manifest.Minors{Oldest: sc.oldest, Current: sc.Kubes[w.Kube].Minor}
	if sc.oldest == 0 {
		minors.Oldest = minors.Current
	}
	for _, r := range manifest.Split(v.Text) {
		if v.Doubts(r) {
			continue
		}
		key := inspection{r.In(v.Text), minors}
		if sc.inspected[key] == nil {
			sc.inspected[key] = ahead.Start(func() []manifest.Defect { return manifest.Inspect(key.text, key.minors) })
		}
		v.documents = append(v.documents, document{r, sc.inspected[key]})
	}
	return v
}
