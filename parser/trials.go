package parser

import (
	"bytes"
	"io/fs"
	"os"
	"path"

	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/checkout"
)

// Files past these limits give no hints.
const (
	maxTrials    = 100
	maxTrialSize = 64 * bounded.KiB
)

var trialPatterns = []string{"ci/*.yaml", "examples/*.yaml", "examples/*/values.yaml"}

// readTrials returns the values files in ci/ and examples/ that can be read. They are only hints, so the others are no error.
// A folder is searched anew, as .helmignore often lists both.
func readTrials(c *helmchart.Chart, from *origin, links checkout.Boundary) (all []map[string]any) {
	var files [][]byte
	for _, pattern := range trialPatterns {
		if from.packaged {
			for _, f := range c.Files {
				if matches, _ := path.Match(pattern, f.Name); matches {
					files = append(files, f.Data)
				}
			}
			continue
		}
		names, _ := fs.Glob(os.DirFS(from.dir), pattern)
		for _, name := range names[:min(len(names), maxTrials)] {
			if name = path.Join(from.dir, name); links.Check(name) == nil {
				data, _ := bounded.ReadFile(name, maxTrialSize)
				files = append(files, data)
			}
		}
	}
	for _, data := range files[:min(len(files), maxTrials)] {
		if _, err := bounded.YAMLSize(data, maxTrialSize); err != nil {
			continue
		}
		if values, err := loader.LoadValues(bytes.NewReader(data)); err == nil && len(values) > 0 {
			all = append(all, values)
		}
	}
	return all
}
