package witness

import (
	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// InUse holds on the versions that the chart's users may run. Unlike Searched, it does not shrink if one version is checked.
func (f *Finder) InUse() bdd.Guard {
	s := f.Space
	recent := s.WhereKube(func(k kube.Version) bool { return k.Release() >= kube.OldestMinor })
	return s.Or(f.Searched, s.And(f.Supported, recent))
}
