package value

import (
	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/internal/source"
)

// A Mode says which inputs a space ranges over.
type Mode uint8

// The modes.
const (
	// Reasonable inputs keep their types and have short lists. The model is exact for them, and witnesses come from there.
	Reasonable Mode = iota
	// AnyInput is for proofs. Values are anything at all, and the model may allow more than Helm does.
	AnyInput
	// Fixed is one input, on which the interpreter is a plain one.
	Fixed
)

// A Space is a set of inputs, and owns the guards and the immutable values that range over it.
type Space struct {
	*bdd.Table
	Versions
	Mode Mode
	// Where, if set, returns the node that is being evaluated.
	Where func() source.Site
	// OnRead, if set, learns of each reading of an input, which counts where the guard holds.
	OnRead func(bdd.Guard, *Slot)
	// OnTest, if set, learns of each term that is looked into. What no witness may change in it is then taken at its default.
	OnTest func(*Term)
	// drawn and redrawn serve Draw, by the hash of a call.
	drawn, redrawn map[uint64][]*Term
	// IsNamed, if set, reports whether a template reads a key by its name. A user who adds other keys to a map does not add that one.
	IsNamed func(key string) bool
	// Defaults is the assignment in which the user sets nothing.
	Defaults *Assignment

	atomStore
	caches
	serial uint64 // tells terms apart
}

// caches keep what is costly to work out again.
type caches struct {
	guardTraits     bdd.Notes[Trait]
	guardFootprints bdd.Notes[*footprint]
	tables          map[uint64]Value // results of functions of the version alone
	decoded         map[uint64]Value // see AsDecoded
	unwieldy        map[uint64]bool  // values whose truth was too costly to work out
	sizes           map[address]measured
	slow            map[uint64]result
	versionTests    map[string]*versionTest // by constraint
	bulk            int                     // see spendOnBulk
	walks           uint32
}

// NewSpace returns a space over the versions, which are listed oldest first.
func NewSpace(mode Mode, meter *budget.Meter, kubes []kube.Version, helms []kube.Helm) *Space {
	s := &Space{Table: bdd.NewTable(meter), Mode: mode, caches: caches{
		tables: map[uint64]Value{}, decoded: map[uint64]Value{}, slow: map[uint64]result{}, sizes: map[address]measured{}, unwieldy: map[uint64]bool{},
		versionTests: map[string]*versionTest{},
	}}
	s.Versions = Versions{kubes, helms, s.NewDomain(len(kubes)), s.NewDomain(len(helms))}
	s.atomStore = atomStore{make([]*Atom, s.Vars()), bdd.Var(s.Vars()), map[uint64]*questions{}}
	newest := 0
	for i, k := range kubes {
		if !k.Hypothetical && k.Suffix == "" {
			newest = i
		}
	}
	s.Defaults = s.NewAssignment(newest, len(helms)-1)
	return s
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
