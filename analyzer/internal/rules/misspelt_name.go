package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

var releaseFields = strings.Fields("Name Namespace Revision Service IsUpgrade IsInstall")

func (p *Pass) misspeltReleaseFields() (findings []Finding) {
	for _, t := range p.root().Templates {
		if !strings.Contains(t.Text, ".Release.") {
			continue
		}
		t.Inspect(func(node parse.Node) {
			names := namesOf(node)
			last := len(names) - 1
			if last < 1 || names[last-1] != "Release" || slices.Contains(releaseFields, names[last]) || slices.Contains(names, "Values") {
				return
			}
			if meant := nearest(names[last], releaseFields); meant != "" {
				at := source.Site{File: t.File, Node: node}.Span()
				f := Finding{Severity: Warning, At: at, Message: fmt.Sprintf(".Release has no %s, so this gives nothing", names[last]), Help: "did you mean " + meant + "?"}
				f.proposeUnsafe("Read .Release."+meant, replaceRange(at.File, at.End-len(names[last]), at.End, meant))
				findings = append(findings, f)
			}
		})
	}
	return findings
}

// misspeltConditions finds the dependencies that are always on, as their condition names a key beside the one that values.yaml has.
func (p *Pass) misspeltConditions() (findings []Finding) {
	root := p.root()
	for _, sub := range root.Subcharts {
		if len(sub.Conditions) != 1 {
			continue
		}
		path, at, meant := strings.Split(sub.Conditions[0], "."), any(p.Program.Release.Values), ""
		for i, key := range path {
			table, _ := at.(map[string]any)
			if at = table[key]; at != nil {
				continue
			}
			for _, twin := range slices.Sorted(maps.Keys(table)) {
				other := slices.Concat(path[:i], []string{twin}, path[i+1:])
				if preset, _ := chart.At(root.Defaults, other...); value.KindOf(preset) == value.Bool && (i == 0 && twin == sub.Name || plainly(twin) == plainly(key) || nearest(key, []string{twin}) != "") {
					meant = strings.Join(other, ".")
				}
			}
			break
		}
		manifest := cmp.Or(root.Requirements, root.Manifest)
		if start := strings.Index(manifest.Text, sub.Conditions[0]); meant != "" && start >= 0 {
			findings = append(findings, Finding{
				Severity: Warning, At: source.Span{File: manifest, Start: start, End: start + len(sub.Conditions[0])}, Help: "did you mean " + meant + "?",
				Message: fmt.Sprintf("values.yaml has no %s, so %s is on whatever %s says", sub.Conditions[0], sub.Name, meant),
			})
		}
	}
	return findings
}
