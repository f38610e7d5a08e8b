package yamltree

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Glue is literal text right behind a block that toYaml prints.
type Glue struct {
	Guard bdd.Guard
	Block value.Value
	Text  string
	At    Origin
}

// noteGlue takes the parts of a line that starts with its first.
func (b *builder) noteGlue(g bdd.Guard, parts []part) {
	block, ok := value.Printed(parts[0].value, value.EncodesYAML)
	if !ok || len(parts) != 2 || parts[1].at.Site.File == nil || b.space.Kinds(block)&collections == 0 {
		return
	}
	if text := parts[1].text; isWord(text) && parts[1].at.Offset == 0 && !startsLine(parts[1].at) {
		b.tree.Glued = append(b.tree.Glued, Glue{b.space.And(b.space.And(g, parts[1].guard), b.space.Truthy(block)), block, text, parts[1].at})
	}
}

// A Joint is a place where a line of a template continues an earlier one in a comment or a block scalar, as the break between them is trimmed.
type Joint struct {
	Guard bdd.Guard
	// Before and After are the texts that meet, and From and At where they come from.
	Before, After string
	From, At      Origin
	InComment     bool
}

// noteJoints takes a line that is a comment, or is inside a block scalar, where g holds.
func (b *builder) noteJoints(g bdd.Guard, parts []part, inComment bool) {
	s := b.space
	for i, p := range parts {
		if i == 0 || p.value != nil || p.at.Offset != 0 || !startsLine(p.at) {
			continue
		}
		here := s.And(g, p.guard)
		for _, before := range slices.Backward(parts[:i]) {
			if both := s.And(here, before.guard); both != bdd.False && before.at.Site.File == p.at.Site.File {
				b.tree.Joints = append(b.tree.Joints, Joint{both, before.text, p.text, before.at, p.at, inComment})
			}
			here = s.And(here, before.guard.Not())
		}
	}
}

// startsLine reports whether a text of a template has only white space before it on its line.
func startsLine(at Origin) bool {
	if at.Site.File == nil || at.Site.Node.Type() != parse.NodeText {
		return false
	}
	return strings.HasSuffix(strings.TrimRight(at.Site.File.Text[:at.Site.Node.Position()], " \t"), "\n")
}
