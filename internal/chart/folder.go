package chart

import (
	"os"
	"path/filepath"
)

// ManifestName is the file that makes a folder a chart.
const ManifestName = "Chart.yaml"

// IsFolder reports whether a folder is that of a chart, even one whose manifest cannot be read.
func IsFolder(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ManifestName))
	return err == nil
}
