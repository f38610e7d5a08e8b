package rules

import (
	"fmt"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/near"
	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "misspelt-value",
	Summary:  "A key that is read does not exist, while a near twin does, or the same key at another depth that nothing reads.",
	Severity: "warning",
	Text: `Users set the key that values.yaml shows, and nothing happens. The twin is then not reported as ` + "`unused-value`" + `.
A twin that is read too counts if the two differ by a slip of the keys, by case or separators, or as ` + "`enabled` and `create`" + ` do, unless one action reads both.
A key without a twin is reported if it is printed untested as all of a field, which so comes out empty.
The fields of ` + "`.Release`" + ` and the conditions of dependencies are checked too. A key that a comment or the schema shows exists.
If the misspelling makes rendering fail, it is reported as that failure instead.

In a Go program, it is a key of a ` + "`map[string]any`" + ` that differs by case or a slip of the keys from one that the program gives.`,
	Example: Example{
		Values:   "annotations: {}\n",
		Template: "annotations: {{ toJson .Values.anotations }}\n",
		Mended:   "annotations: {{ toJson .Values.annotations }}\n",
	},
	isLate: true,
	causes: func(f, earlier Finding) bool { return earlier.Rule == "invalid-object" && onOneLine(f.At, earlier.At) },
	check: func(p *Pass) (findings []Finding) {
		if p.Program.TakesData() {
			return p.misspeltKeys()
		}
		for _, m := range p.misspellings() {
			if !p.failsAt(m.read) {
				findings = append(findings, p.describeMisspelling(m))
			}
		}
		return slices.Concat(findings, p.printedUndeclared(), p.misspeltReleaseFields(), p.misspeltConditions())
	},
})

// A misspelling is a key that is read and does not exist, with the path of the one that was meant.
type misspelling struct {
	read     *value.Slot
	meant    []string
	isUnread bool // the one that was meant
}

func (p *Pass) failsAt(slot *value.Slot) bool {
	return slices.ContainsFunc(p.failures(), func(f *failure) bool { return f.fault.Subject != nil && f.fault.Subject.Within(slot) })
}

func (p *Pass) describeMisspelling(m misspelling) Finding {
	meant, isSibling := ".Values."+strings.Join(m.meant, "."), slices.Equal(m.meant[:len(m.meant)-1], m.read.Parent.Path())
	name := meant
	if isSibling {
		name = m.meant[len(m.meant)-1]
	}
	f := Finding{Severity: Warning, At: m.read.ReadAt.Span(), Message: fmt.Sprintf("values.yaml has no %s, but it has %s", m.read, name), Help: "did you mean " + name + "?"}
	where := "this may be meant"
	if m.isUnread {
		f.Message, f.Help, where = fmt.Sprintf("values.yaml has no %s, and nothing reads its %s", m.read, name), f.Help+" If not, rename it in values.yaml", "this is never read"
	}
	f.Relate(p.keys().Find(m.meant...).At(), where)
	// Those who have found out that the other key works would lose it.
	if before, after, whole := strings.Cut(f.At.Text(), m.read.String()); whole && token.IsIdentifier(strings.Join(m.meant, "")) {
		f.proposeUnsafe("Read "+meant, Edit{f.At, before + meant + after})
	}
	return f
}

func (p *Pass) findMisspellings() (all []misspelling) {
	if !p.knowsAllReads() {
		return nil
	}
	var unread [][]string
	for _, key := range p.unread() {
		unread = append(unread, pathsBelow(p.keys().Find(key.Path()...), key.Path())...)
	}
	for _, read := range p.absentReads() {
		m := misspelling{read: read, meant: unreadTwin(read, unread), isUnread: true}
		if m.meant == nil && !p.isLegacy(read) {
			m.meant, m.isUnread = readTwin(read), false
		}
		if m.meant != nil && !p.isShown(read) {
			all, unread = append(all, m), slices.DeleteFunc(unread, func(path []string) bool { return slices.Equal(path, m.meant) })
		}
	}
	return all
}

func pathsBelow(key *chart.Key, path []string) [][]string {
	paths := [][]string{path}
	for _, name := range slices.Sorted(maps.Keys(key.Below)) {
		paths = append(paths, pathsBelow(key.Below[name], append(slices.Clip(path), name))...)
	}
	return paths
}

// absentReads returns the outermost keys that the chart's own files read, and that its values.yaml lacks in a map that has others.
func (p *Pass) absentReads() (reads []*value.Slot) {
	var walk func(parent *value.Slot, written map[string]any)
	walk = func(parent *value.Slot, written map[string]any) {
		first := len(reads)
		for _, slot := range parent.Children() {
			preset, declared := written[slot.Key]
			if table, _ := preset.(map[string]any); len(table) > 0 {
				walk(slot, table)
			} else if !declared && slot.Default == nil && !slot.Invented && !slot.Foreign && !slot.Misplaced && slot.ReadAt.File != nil &&
				len(reads)-first < budget.AbsentKeys && p.isOwnFile(slot.ReadAt.File) {
				reads = append(reads, slot)
			}
		}
	}
	walk(p.Finder.Values, p.root().Defaults)
	return reads
}

func (p *Pass) isOwnFile(file *source.File) bool {
	return slices.ContainsFunc(p.root().Templates, func(t chart.Template) bool { return t.File == file })
}

// isShown reports whether the chart tells its users of a key that has no default.
func (p *Pass) isShown(slot *value.Slot) bool {
	return p.root().ShowsInComment(slot.Path()) || slices.Contains(slot.Parent.Schema.Declared(), slot.Key)
}

// unreadTwin returns the path of a sibling that is spelt nearly as a key is, or else of its namesake one level up or down.
func unreadTwin(read *value.Slot, unread [][]string) []string {
	path := read.Path()
	for _, other := range unread {
		ours, theirs := plainly(read.Key), plainly(other[len(other)-1])
		if slices.Equal(other[:len(other)-1], path[:len(path)-1]) && (ours == theirs || nearest(ours, []string{theirs}) != "") {
			return other
		}
	}
	for _, other := range unread {
		if other[len(other)-1] == read.Key && (lacksOneKey(path, other) || lacksOneKey(other, path)) {
			return other
		}
	}
	return nil
}

func lacksOneKey(short, long []string) bool {
	for i := range long {
		if slices.Equal(short, slices.Concat(long[:i], long[i+1:])) {
			return true
		}
	}
	return false
}

// plainly returns a name without its case and its separators.
func plainly(name string) string { return strings.Join(near.Words(name), "") }

// readTwin returns the path of a sibling that hardly differs from a key. If one action has both, the chart takes either on purpose.
func readTwin(read *value.Slot) []string {
	siblings, _ := read.Parent.Default.(map[string]any)
	action, switches := read.ReadAt.Action().Text(), []string{"enabled", "enable", "create"}
	for _, name := range slices.Sorted(maps.Keys(siblings)) {
		ours, theirs := plainly(read.Key), plainly(name)
		isSlip := ours == theirs || near.IsInnerSlip(ours, theirs) || !isInCondition(action) && strings.TrimSuffix(theirs, "s") == strings.TrimSuffix(ours, "s") ||
			slices.Contains(switches, ours) && slices.Contains(switches, theirs) && read.Parent.Parent != nil
		if isSlip && !hasName(action, name) {
			return append(read.Parent.Path(), name)
		}
	}
	return nil
}

func hasName(code, name string) bool {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`).MatchString(code)
}

// isLegacy reports whether a key may be read for the sake of old configurations: in the else branch of a test, to refuse it,
// or among others whose names are computed.
func (p *Pass) isLegacy(read *value.Slot) bool {
	action := read.ReadAt.Action()
	before, after := action.File.Line(max(1, action.Line()-1)).Text(), action.File.Line(action.Line()+1).Text()
	return !isSpeltOut(read) || elseAlone.MatchString(before) || strings.Contains(after, "fail ")
}

var elseAlone = regexp.MustCompile(`^\s*\{\{-? *else *-?\}\}\s*$`)

// isSpeltOut reports whether a key is first read by its whole path, and not from a variable that a merge or a loop has filled.
func isSpeltOut(read *value.Slot) bool {
	return strings.Contains(read.ReadAt.Node.String(), read.String())
}

func isInCondition(action string) bool {
	return keyword.MatchString(action) || strings.Contains(action, "default")
}
