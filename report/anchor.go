package report

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/source"
)

// An anchored finding has only places that a code host can show: files of the repository, named from its root.
type anchored struct {
	analyzer.Finding
	// original is where the finding stands before anchoring.
	original analyzer.Location
}

// anchorAll returns the findings worst first, so that the limits of a code host cut off the least.
func anchorAll(findings []analyzer.Finding) []anchored {
	all, known := make([]anchored, len(findings)), anchors{}
	for i, f := range findings {
		all[i].original = f.Location
		f.Location, f.Message = known.move(f.Location, f.Message)
		f.Related = slices.Clone(f.Related)
		for j, related := range f.Related {
			f.Related[j].Location, f.Related[j].Message = known.move(related.Location, related.Message)
		}
		all[i].Finding = f
	}
	slices.SortStableFunc(all, func(a, b anchored) int { return byGravity(b.Finding, a.Finding) })
	return all
}

// byGravity puts notes first and errors last.
func byGravity(a, b analyzer.Finding) int {
	switch {
	case a.Severity == b.Severity:
		return 0
	case a.Severity.AtLeast(b.Severity):
		return 1
	}
	return -1
}

// An anchor is what stands for a file in the repository.
type anchor struct {
	file string
	// packed is set if the file lies in an archive: it is the place that stands for all of the archive.
	packed *analyzer.Location
}

type anchors map[string]anchor

// move returns the place to show. If that is another one, the message gains the true place.
func (known anchors) move(l analyzer.Location, message string) (analyzer.Location, string) {
	a, ok := known[l.File]
	if !ok {
		a = anchor{checkout.FromRoot(l.File), archiveAnchor(l.File)}
		known[l.File] = a
	}
	l.File = a.file
	switch {
	case a.packed != nil:
		return *a.packed, message + " (in " + place(l) + ")"
	case l.Commit != "": // its lines are not today's
		return analyzer.Location{File: l.File, Line: 1, Column: 1, EndLine: 1, EndColumn: 1}, message + " (in " + place(l) + ")"
	}
	return l, message
}

// archiveAnchor returns the line that declares the packaged dependency which holds a file, or nil if no archive holds it.
func archiveAnchor(file string) *analyzer.Location {
	parts := strings.Split(file, "/")
	for i := 1; i < len(parts); i++ {
		archive := strings.Join(parts[:i], "/")
		if info, err := os.Stat(archive); err != nil || info.IsDir() {
			continue
		}
		for _, name := range []string{"requirements.yaml", "Chart.yaml"} {
			manifest := path.Join(archive, "../..", name)
			if text, err := os.ReadFile(manifest); err == nil && path.Base(path.Dir(checkout.FromRoot(archive))) == "charts" {
				at := chart.DependencyLine(&source.File{Text: string(text)}, parts[i])
				l := analyzer.Location{File: checkout.FromRoot(manifest)}
				l.Line, l.Column = at.File.Position(at.Start)
				l.EndLine, l.EndColumn = at.File.Position(at.End)
				return &l
			}
		}
		return &analyzer.Location{File: checkout.FromRoot(archive), Line: 1, Column: 1, EndLine: 1, EndColumn: 1}
	}
	return nil
}
