package witness

import (
	"github.com/chartvet/chartvet/analyzer/internal/cluster"
	"github.com/chartvet/chartvet/analyzer/internal/logic"
)

// InUse holds on the versions that the chart's users may run. Unlike Searched, it does not shrink if one version is checked.
func (f *Finder) InUse() logic.Guard {
	s := f.Space
	recent := s.WhereKube(func(k cluster.Kube) bool { return k.Release() >= cluster.OldestMinor })
	return s.Or(f.Searched, s.And(f.Supported, recent))
}
