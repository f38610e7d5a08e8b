package value

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// Versions are the Kubernetes and Helm versions of a space, oldest first, and the variables that choose among them.
type Versions struct {
	Kubes []kube.Version
	Helms []kube.Helm
	Kube  bdd.Domain
	Helm  bdd.Domain
}

// WhereKube returns the guard for the Kubernetes versions that pass the test.
func (s *Versions) WhereKube(test func(kube.Version) bool) bdd.Guard {
	return s.Kube.Where(func(i int) bool { return test(s.Kubes[i]) })
}

// WhereHelm returns the guard for the Helm versions that pass the test.
func (s *Versions) WhereHelm(test func(kube.Helm) bool) bdd.Guard {
	return s.Helm.Where(func(i int) bool { return test(s.Helms[i]) })
}

// WhereGoBefore returns the guard for the Helm versions built with a Go older than that minor.
func (s *Versions) WhereGoBefore(minor int) bdd.Guard {
	return s.WhereHelm(func(h kube.Helm) bool { return h.Go < minor })
}

// Distinguishes reports whether the Kubernetes versions include one on each side of every edge of a constraint.
func (s *Versions) Distinguishes(constraint string) bool {
	for _, edge := range kube.Edges(constraint) {
		wanted := kube.VersionOf(edge)
		if wanted.Major > 0 && !slices.ContainsFunc(s.Kubes, func(k kube.Version) bool {
			k.Hypothetical = false
			return k == wanted
		}) {
			return false
		}
	}
	return kube.HasEdges(constraint)
}

// ByKube returns the value that f gives for each Kubernetes version.
func (s *Space) ByKube(f func(kube.Version) Value) Value {
	alts := make([]Alt, len(s.Kubes))
	for i, k := range s.Kubes {
		alts[i] = Alt{s.Kube.Is(i), f(k)}
	}
	return s.choose(alts, true)
}

// ByHelm returns the value that f gives for each Helm version.
func (s *Space) ByHelm(f func(kube.Helm) Value) Value {
	alts := make([]Alt, len(s.Helms))
	for i, h := range s.Helms {
		alts[i] = Alt{s.Helm.Is(i), f(h)}
	}
	return s.Choose(alts)
}

// DependsOnKube reports whether the Kubernetes version has a say in g.
func (s *Space) DependsOnKube(g bdd.Guard) bool {
	v, _, _ := s.Split(g)
	return s.Kube.Owns(v)
}
