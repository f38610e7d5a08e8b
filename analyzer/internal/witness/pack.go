package witness

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Packer builds worlds that each meet many guards. They serve to look for faults: the chart may well refuse them.
type Packer struct {
	search     *search
	prices     map[bdd.Literal]int
	anyVersion *bdd.Search
	influences map[bdd.Var]influence
	trials     map[bdd.Var][]value.Setting
	samples    map[*value.Slot][]value.Setting
}

// An influence is what can change the answer of an atom.
type influence struct {
	slots []*value.Slot
	hints []any
}

// NewPacker returns a packer for the finder's inputs.
func (f *Finder) NewPacker() *Packer {
	p := &Packer{
		search: newSearch(f, Goal{Guard: bdd.True, Hasty: true}), prices: map[bdd.Literal]int{},
		influences: map[bdd.Var]influence{}, trials: map[bdd.Var][]value.Setting{}, samples: map[*value.Slot][]value.Setting{},
	}
	p.anyVersion = f.Space.NewSearch(p.price)
	p.search.prices = p.anyVersion
	return p
}

func (p *Packer) price(l bdd.Literal) int {
	price, known := p.prices[l]
	if !known && p.search.AtomOf(l.Var) != nil {
		price = p.search.price(l)
		p.prices[l] = price
	}
	return price
}

func (p *Packer) influenceOn(v bdd.Var) influence {
	in, known := p.influences[v]
	if !known {
		in = p.search.influenceOn(p.search.AtomOf(v))
		p.influences[v] = in
	}
	return in
}

// MayMeet reports whether some world might meet a guard for reasonable inputs.
func (p *Packer) MayMeet(g bdd.Guard) bool {
	if p.search.DependsOnKube(g) {
		g = p.search.And(g, p.search.Searched)
	}
	return p.anyVersion.Cost(g) != bdd.Impossible
}

// A Pack is a world that is being built.
type Pack struct {
	*value.World
	packer *Packer
	// kept holds the answers that the guards met so far rest on, and watchers lists them by input.
	kept     map[bdd.Var]bool
	watchers map[*value.Slot][]bdd.Literal
}

// Start returns a pack without settings, on the versions that suit a guard best. It is nil if none does.
func (p *Packer) Start(g bdd.Guard) *Pack {
	kube, helm, rest := p.search.bestVersions(p.search.And(g, p.search.Searched))
	if rest == bdd.False {
		return nil
	}
	return &Pack{p.search.NewWorld(kube, helm), p, map[bdd.Var]bool{}, map[*value.Slot][]bdd.Literal{}}
}

// maxDetours is how many ways to meet a guard are tried.
const maxDetours = 4

// Meet changes the world so that it meets one more guard, and reports whether it could.
func (k *Pack) Meet(g bdd.Guard) bool {
	s := k.packer.search
	g = s.Helm.Fix(s.Kube.Fix(g, k.Kube), k.Helm)
	ways := s.NewSearch(k.price)
	for range maxDetours {
		if ways.Cost(g) == bdd.Impossible {
			return false
		}
		failed := k.follow(ways.Cheapest(g))
		if failed == nil {
			return true
		}
		g = s.And(g, s.Guard(*failed).Not())
	}
	return false
}

func (k *Pack) price(l bdd.Literal) int {
	switch answer, kept := k.kept[l.Var]; {
	case !kept:
		return k.packer.price(l)
	case answer == l.Value:
		return 0
	}
	return bdd.Impossible
}

// follow meets and keeps all the literals, or else none and says which one failed.
func (k *Pack) follow(literals []bdd.Literal) (failed *bdd.Literal) {
	var undos []func()
	for _, l := range literals {
		if _, kept := k.kept[l.Var]; kept {
			continue
		}
		if !k.holds(l) {
			undo := k.realise(l)
			if undo == nil {
				for _, undo := range slices.Backward(undos) {
					undo()
				}
				return &l
			}
			undos = append(undos, undo)
		}
		undos = append(undos, k.keep(l))
	}
	return nil
}

// holds is meets, but trusts the default answer of an atom that is costly to evaluate.
func (k *Pack) holds(l bdd.Literal) bool {
	s := k.packer.search
	return s.isOffLimits(s.AtomOf(l.Var)) || meets(k.World, l)
}

func (k *Pack) keep(l bdd.Literal) (undo func()) {
	var slots []*value.Slot
	if s := k.packer.search; !s.isOffLimits(s.AtomOf(l.Var)) {
		slots = k.packer.influenceOn(l.Var).slots
	}
	k.kept[l.Var] = l.Value
	for _, slot := range slots {
		k.watchers[slot] = append(k.watchers[slot], l)
	}
	return func() {
		delete(k.kept, l.Var)
		for _, slot := range slots {
			k.watchers[slot] = k.watchers[slot][:len(k.watchers[slot])-1]
		}
	}
}

// maxPackTrials is far below maxTrials, as a pack meets hundreds of literals.
const maxPackTrials = 12

func (p *Packer) trialsFor(v bdd.Var) []value.Setting {
	trials, known := p.trials[v]
	if !known {
		in := p.influenceOn(v)
		for _, slot := range in.slots {
			if len(trials) < maxPackTrials {
				trials = append(trials, p.search.candidates(slot, in.hints)...)
			}
		}
		trials = trials[:min(len(trials), maxPackTrials)]
		p.trials[v] = trials
	}
	return trials
}

func (k *Pack) realise(l bdd.Literal) (undo func()) {
	hopeless := true
	for _, setting := range k.packer.trialsFor(l.Var) {
		undo = k.Set(setting)
		met := meets(k.World, l)
		if met && k.keepsAnswers(setting.Slot) {
			return undo
		}
		undo()
		hopeless = hopeless && !met
	}
	if hopeless && k.packer.price(l) > 0 {
		k.packer.prices[l] = bdd.Impossible // or each later pack would try it again
	}
	return nil
}

func (k *Pack) keepsAnswers(changed *value.Slot) bool {
	for slot := changed; slot != nil; slot = slot.Parent {
		if slices.ContainsFunc(k.watchers[slot], func(l bdd.Literal) bool { return !meets(k.World, l) }) {
			return false
		}
	}
	return true
}

// Offer makes a setting, unless that would undo a guard that has been met.
func (k *Pack) Offer(setting value.Setting) {
	if !k.packer.search.mayChange(setting.Slot) {
		return
	}
	if undo := k.Set(setting); !k.keepsAnswers(setting.Slot) {
		undo()
	}
}

// SecondEntry returns a setting that gives a second entry to a collection that has one.
func (p *Packer) SecondEntry(w *value.World, slot *value.Slot) (_ value.Setting, ok bool) {
	switch v := w.ValueOf(slot).(type) {
	case []any:
		if len(v) == 1 {
			return value.Setting{Slot: slot.Element(1), Value: v[0]}, true
		}
	case map[string]any:
		if len(v) == 1 {
			extra := slot.Extra(0)
			if w.Changes(extra) {
				extra = slot.Extra(1)
			}
			for _, first := range v {
				return value.Setting{Slot: extra, Value: first}, true
			}
		}
	}
	return value.Setting{}, false
}

// Samples returns, for each kind that a slot can have, a setting that makes it true. The most natural comes first.
func (p *Packer) Samples(slot *value.Slot) []value.Setting {
	samples, known := p.samples[slot]
	if known {
		return samples
	}
	seen := value.Kind(0)
	for _, setting := range p.search.candidates(slot, nil) {
		v := p.search.Defaults.With(setting).ValueOf(slot)
		if kind := value.KindOf(v); value.IsTrue(v) && seen&kind == 0 {
			seen, samples = seen|kind, append(samples, setting)
		}
	}
	p.samples[slot] = slices.Clip(samples)
	return p.samples[slot]
}
