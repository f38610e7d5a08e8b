package value

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/internal/source"
)

// A Space is the set of all inputs of one analysis, and owns the guards and values that range over it.
//
// Its first variable, Wild, splits it in two. Where Wild is false, inputs are reasonable: values keep
// their types, loops are short, and the model is exact. Witnesses come from there. Where Wild is true,
// inputs are anything at all and the model may allow more than Helm does. Proofs cover both halves.
type Space struct {
	*bdd.Table
	Wild bdd.Guard

	Kubes []kube.Version
	Helms []kube.Helm
	Kube  bdd.Domain
	Helm  bdd.Domain

	// Where, if set, returns the node that is being evaluated.
	Where func() source.Site
	// Defaults is the world in which the user sets nothing.
	Defaults *World

	wildVar, firstAtom bdd.Var
	atoms              []*Atom               // by variable; nil for Wild and the versions
	questions          map[uint64]*questions // by the hash of their term
	guardTraits        map[bdd.Guard]Trait
	guardFootprints    map[bdd.Guard]*footprint
	tables             map[uint64]Value // results of functions of the version alone
	unwieldy           map[uint64]bool  // values whose truth was too costly to work out
	sizes              map[address]measured
	slow               map[uint64]result
	bulk               int // see spendOnBulk
	walks              uint32
	serial             uint64 // tells terms and slots apart
	heap
}

// NewSpace returns a space over the versions, which are listed oldest first.
func NewSpace(kubes []kube.Version, helms []kube.Helm) *Space {
	s := &Space{
		Table: bdd.NewTable(), Kubes: kubes, Helms: helms,
		questions:   map[uint64]*questions{},
		guardTraits: map[bdd.Guard]Trait{}, guardFootprints: map[bdd.Guard]*footprint{},
		tables: map[uint64]Value{}, slow: map[uint64]result{}, sizes: map[address]measured{}, unwieldy: map[uint64]bool{},
	}
	s.wildVar, s.Wild = s.NewVar()
	s.Kube, s.Helm = s.NewDomain(len(kubes)), s.NewDomain(len(helms))
	s.atoms, s.firstAtom = make([]*Atom, s.Vars()), bdd.Var(s.Vars())
	newest := 0
	for i, k := range kubes {
		if !k.Hypothetical && k.Suffix == "" {
			newest = i
		}
	}
	s.Defaults = s.NewWorld(newest, len(helms)-1)
	return s
}

// NewFixedSpace returns a space for one run with all inputs held fixed. It has no wild half.
func NewFixedSpace(k kube.Version, h kube.Helm) *Space {
	s := NewSpace([]kube.Version{k}, []kube.Helm{h})
	s.Wild = bdd.False
	return s
}

// IsFixed reports whether the space was made by NewFixedSpace.
func (s *Space) IsFixed() bool { return s.Wild == bdd.False }

// Reasonable returns what g is for reasonable inputs.
func (s *Space) Reasonable(g bdd.Guard) bdd.Guard {
	if !g.Constant() {
		if v, low, _ := s.Split(g); v == s.wildVar {
			return low
		}
	}
	return g
}

// WhereKube returns the guard for the Kubernetes versions that pass the test.
func (s *Space) WhereKube(test func(kube.Version) bool) bdd.Guard {
	return s.Kube.Where(func(i int) bool { return test(s.Kubes[i]) })
}

// WhereHelm returns the guard for the Helm versions that pass the test.
func (s *Space) WhereHelm(test func(kube.Helm) bool) bdd.Guard {
	return s.Helm.Where(func(i int) bool { return test(s.Helms[i]) })
}

// WhereGoBefore returns the guard for the Helm versions built with a Go older than that minor.
func (s *Space) WhereGoBefore(minor int) bdd.Guard {
	return s.WhereHelm(func(h kube.Helm) bool { return h.Go < minor })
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

// Distinguishes reports whether the Kubernetes versions include one on each side of every edge of a constraint.
func (s *Space) Distinguishes(constraint string) bool {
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

// DependsOnKube reports whether the Kubernetes version has a say in g, for reasonable inputs.
func (s *Space) DependsOnKube(g bdd.Guard) bool {
	v, _, _ := s.Split(s.Reasonable(g))
	return s.Kube.Owns(v)
}

// DependsOnValues reports whether g tests anything but the versions.
func (s *Space) DependsOnValues(g bdd.Guard) (depends bool) {
	s.Support(g, map[bdd.Guard]bool{}, func(v bdd.Var) { depends = depends || s.atoms[v] != nil })
	return depends
}

func (s *Space) nextSerial() uint64 {
	s.serial++
	return s.serial
}

func keepsNull(h kube.Helm) bool { return h.KeepsNullDefaults() }
