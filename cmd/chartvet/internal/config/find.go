package config

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/checkout"
)

// A Finder finds the configuration of each chart, and reads each file once. The zero value is ready to use.
type Finder struct {
	byDir map[string]*Config
}

// For returns the nearest configuration at or above a chart or a file, or an empty one.
func (f *Finder) For(path string) (*Config, error) {
	if f.byDir == nil {
		f.byDir = map[string]*Config{}
	}
	return f.from(absolute(path))
}

func (f *Finder) from(dir string) (c *Config, err error) {
	if c = f.byDir[dir]; c != nil {
		return c, nil
	}
	var found []string
	for _, name := range []string{".chartvet.yaml", ".chartvet.yml"} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			found = append(found, checkout.Relative(absolute("."), filepath.Join(dir, name)))
		}
	}
	switch {
	case len(found) > 1:
		return nil, fmt.Errorf("%s: %s is beside it; keep one of the two", found[0], filepath.Base(found[1]))
	case len(found) == 1:
		if info, err := os.Stat(found[0]); err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s: %w", found[0], bounded.ErrIrregular)
		}
		c, err = Load(found[0])
	case dir == filepath.Dir(dir):
		c = &Config{}
	default:
		c, err = f.from(filepath.Dir(dir))
	}
	f.byDir[dir] = c
	return c, err
}

// absolute keeps the symbolic links within a path, so that patterns match the names that the user sees.
func absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(checkout.Resolve("."), path)
}
