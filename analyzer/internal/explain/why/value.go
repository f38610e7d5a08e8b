package why

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/near"
	"github.com/chartvet/chartvet/internal/source"
)

// Watches reports whether a slot is the value that a target may name, or a map that holds it.
func (t Target) Watches(slot *value.Slot) bool {
	path := slot.UserPath()
	return slot.Role == value.ValuesKey && len(path) <= len(t.Value) && slices.Equal(path, t.Value[:len(path)])
}

// readsOf returns the places that read a value, or that print a map with it inside.
func (a *Asker) readsOf(t Target) (reads []*eval.Observation) {
	u := a.usage()
	for _, o := range a.finder.Facts.Observations {
		if o.What != funcs.WatchedValueIsRead || !a.finder.Space.Overlap(o.Guard, a.finder.Searched) {
			continue
		}
		// A read of a map also happens on the way to each of its keys.
		endsHere := strings.HasSuffix(o.At.Node.String(), "."+o.Slot.Key)
		if len(o.Slot.UserPath()) == len(t.Value) || endsHere && u != nil && u.IsUsedWhole(o.Slot) {
			reads = append(reads, o)
		}
	}
	return reads
}

// askValue answers for each action that reads the value.
func (a *Asker) askValue(t Target, reads []*eval.Observation, resources []*objects.Resource) (answers []Answer) {
	s, byAction, actions := a.finder.Space, map[source.Span][]*eval.Observation{}, []source.Span(nil)
	for _, o := range reads {
		at := o.Visible().Action()
		if byAction[at] == nil {
			actions = append(actions, at)
		}
		byAction[at] = append(byAction[at], o)
	}
	slices.SortFunc(actions, func(x, y source.Span) int { return cmp.Or(strings.Compare(x.File.Path, y.File.Path), x.Start-y.Start) })
	for _, at := range actions {
		answer, g := Answer{Value: strings.Join(t.Value, "."), At: at}, bdd.False
		for _, o := range byAction[at] {
			g, answer.Affects = s.Either(g, o.Guard), append(answer.Affects, a.affected(o, resources)...)
		}
		slices.Sort(answer.Affects)
		answer.Affects = slices.Compact(answer.Affects)
		if answer.Emitted, _ = a.assignment.Holds(g); !answer.Emitted {
			answer.Change = a.flip(subject{g, func(*run.Replay) bool { return true }, []*value.Slot{byAction[at][0].Slot}}, false)
		}
		answers = append(answers, a.withCondition(answer, g))
	}
	return answers
}

// affected names the fields that a read value is printed in or has a say in, and otherwise the objects of the file that reads it.
func (a *Asker) affected(o *eval.Observation, resources []*objects.Resource) (names []string) {
	s := a.finder.Space
	var kinds []string
	for _, r := range resources {
		if r.Entry != o.Entry {
			continue
		}
		kinds = append(kinds, r.Kind)
		s.Try(budget.Reading, budget.Queries, func() {
			for _, d := range r.Documents() {
				names = append(names, fieldsWith(d.Field, o.Slot, r.Kind)...)
			}
		})
	}
	if names == nil {
		return kinds
	}
	return names
}

func fieldsWith(f *objects.Field, slot *value.Slot, kind string) (names []string) {
	if !slices.ContainsFunc(f.Printed(), func(printed *value.Slot) bool { return printed.Within(slot) }) {
		return nil
	}
	for _, child := range f.Children() {
		names = append(names, fieldsWith(child, slot, kind)...)
	}
	if names == nil {
		return []string{strings.TrimSpace(kind + " " + f.Path())}
	}
	return names
}

// unreadValue returns the error for a value that nothing reads.
func (a *Asker) unreadValue(t Target) error {
	name, last := strings.Join(t.Value, "."), len(t.Value)-1
	u := a.usage()
	if u == nil {
		return fmt.Errorf("no read of %s was found, but a file was run with its defaults only", name)
	}
	var similar []string
	for _, path := range u.ReadPaths() {
		if other := path[len(path)-1]; other == t.Value[last] || slices.Equal(path[:len(path)-1], t.Value[:last]) && near.Name(t.Value[last], []string{other}) != "" {
			similar = append(similar, strings.Join(path, "."))
		}
	}
	if similar == nil {
		return fmt.Errorf("the chart does not read %s", name)
	}
	return fmt.Errorf("the chart does not read %s; near it: %s", name, strings.Join(similar[:min(len(similar), maxListed)], ", "))
}
