//go:build unix

package bench

import (
	"cmp"
	"slices"
	"testing"
	"time"
)

// A comparison is the least that one chart has cost in the run that is measured, and in the one that it is held against.
type comparison struct {
	path           string
	measured, base cost
}

// reportRatios reports the ratios in total and for single charts, and logs the worst. of chooses the time that counts.
func reportRatios(b *testing.B, all []comparison, unit string, of func(cost) time.Duration) {
	b.Helper()
	ratio := func(c comparison) float64 { return float64(of(c.measured)) / float64(of(c.base)) }
	slices.SortFunc(all, func(x, y comparison) int { return cmp.Compare(ratio(y), ratio(x)) })
	var measured, base time.Duration
	for i, c := range all {
		if measured, base = measured+of(c.measured), base+of(c.base); i < 3 {
			b.Logf("%.2fx %s: %v against %v of %s time", ratio(c), c.path, of(c.measured), of(c.base), unit)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(all)), "charts")
	b.ReportMetric(float64(measured)/float64(base), "x-total-"+unit)
	b.ReportMetric(ratio(all[len(all)/2]), "x-median-"+unit)
	b.ReportMetric(ratio(all[0]), "x-worst-"+unit)
}

func report(b *testing.B, all []comparison) {
	b.Helper()
	reportRatios(b, all, "wall", func(c cost) time.Duration { return c.wall })
	reportRatios(b, all, "cpu", func(c cost) time.Duration { return c.cpu })
}
