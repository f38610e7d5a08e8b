package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// sayVersions puts a guard on the Kubernetes version into words. It is "" if it holds on all that matter.
func (w *Speaker) sayVersions(g bdd.Guard) string {
	var plain []kube.Version
	var holds []bool
	vendorsDiffer, vendorsHold := false, false
	for _, i := range w.versions {
		k, here := w.Kubes[i], w.Kube.Fix(g, i) == bdd.True
		if k.Suffix == "" {
			plain, holds = append(plain, k), append(holds, here)
		} else if n := len(holds); n > 0 && here != holds[n-1] {
			vendorsDiffer, vendorsHold = true, vendorsHold || here
		}
	}
	var ranges []string
	for first := 0; first < len(plain); first++ {
		if !holds[first] {
			continue
		}
		last := first
		for last+1 < len(plain) && holds[last+1] {
			last++
		}
		if text := sayRange(plain, first, last); text != "" {
			ranges = append(ranges, text)
		}
		first = last
	}
	text := "Kubernetes " + strings.Join(ranges, " or ")
	switch {
	case !slices.Contains(holds, true):
		return "the cluster is EKS or GKE"
	case vendorsHold:
		return text + " (or some EKS and GKE)"
	case vendorsDiffer && ranges == nil:
		return "the cluster is not EKS or GKE"
	case vendorsDiffer:
		return text + " (not EKS or GKE)"
	case ranges == nil:
		return ""
	}
	return text
}

func sayRange(all []kube.Version, first, last int) string {
	name := func(k kube.Version) string {
		if k.Patch > 0 {
			return fmt.Sprintf("1.%d.%d", k.Minor, k.Patch)
		}
		return fmt.Sprintf("1.%d", k.Minor)
	}
	switch toNewest := last == len(all)-1; {
	case first == 0 && toNewest:
		return ""
	case first == 0:
		return "< " + name(all[last+1])
	case toNewest:
		return ">= " + name(all[first])
	case all[last+1].Patch > 0:
		return ">= " + name(all[first]) + " < " + name(all[last+1])
	case all[first].Minor == all[last].Minor:
		return name(all[first])
	}
	return fmt.Sprintf("%s to 1.%d", name(all[first]), all[last].Minor)
}
