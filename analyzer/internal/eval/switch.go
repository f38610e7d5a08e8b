package eval

import (
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

const switchKey = "enabled"

// A testedMap is a map of the values that has a switch, and that a condition tests as a whole.
type testedMap struct {
	node parse.Node
	slot *value.Slot
	path bdd.Guard
}

func (s *state) noteSwitch(node parse.Node, v value.Value) {
	slot := value.SlotOf(v)
	if slot == nil || s.Mode != value.Reasonable || slot.Role != value.ValuesKey || slot.Invented {
		return
	}
	if table, _ := slot.Default.(map[string]any); value.KindOf(table[switchKey]) == value.Bool {
		s.switches = append(s.switches, testedMap{node, slot, s.path})
	}
}

// judgeSwitches observes each map noted since mark whose switch has no say in what the branch has printed.
func (s *state) judgeSwitches(mark int, body *parse.ListNode, printed []value.Piece) {
	tested := s.switches[mark:]
	s.switches = s.switches[:mark]
	if len(tested) == 0 || !slices.ContainsFunc(printed, func(p value.Piece) bool {
		text, isText := p.Value.(string)
		return !isText || strings.TrimSpace(text) != ""
	}) {
		return
	}
	inputs, _ := s.Influences(&value.Text{Pieces: printed})
	for _, m := range tested {
		if enabled := m.slot.Child(switchKey); !slices.ContainsFunc(inputs, enabled.Within) || !slices.Contains(inputs, enabled) && omitsSwitch(body) {
			s.node = m.node
			s.Observe(funcs.Observation{Guard: s.And(m.path, s.Truthy(enabled.Term()).Not()), What: funcs.SwitchIsIgnored, Detail: m.slot.String()})
		}
	}
}

// omitsSwitch reports whether some code takes the switch out of a map, which so has no say in what is printed of that.
func omitsSwitch(body *parse.ListNode) (omits bool) {
	source.Inspect(body, func(node parse.Node) {
		if call, ok := node.(*parse.CommandNode); ok && call.Args[0].String() == "omit" {
			omits = omits || slices.ContainsFunc(call.Args, func(arg parse.Node) bool { return arg.String() == strconv.Quote(switchKey) })
		}
	})
	return omits
}
