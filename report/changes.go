package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/terminal"
)

// How many of each are listed. The JSON report has all.
const (
	maxFields   = 20 // of one object
	maxDefaults = 40
	maxFolded   = 5
)

// An entry is one line of a nested list.
type entry struct {
	depth int
	text  string
}

// An outliner words what upgrades change, for any format.
type outliner struct {
	lines []entry
	quote func(string) string // gets all text that comes from a chart
	// listed has the object under which each difference of the chart at hand was first spelt out.
	listed map[analyzer.FieldChange]string
}

func isCompared(c analyzer.Chart) bool { return c.Comparison != nil }

func outline(r analyzer.Report, quote func(string) string) []entry {
	o := outliner{quote: quote}
	for _, c := range r.Charts {
		if isCompared(c) {
			o.chart(c, slices.DeleteFunc(slices.Clone(r.Changes), func(x analyzer.Change) bool { return x.Chart != c.Path }),
				slices.DeleteFunc(slices.Clone(r.Defaults), func(x analyzer.DefaultChange) bool { return x.Chart != c.Path }))
		}
	}
	return o.lines
}

func (o *outliner) add(depth int, parts ...string) {
	o.lines = append(o.lines, entry{depth, strings.Join(parts, "")})
}

func (o *outliner) chart(c analyzer.Chart, changes []analyzer.Change, defaults []analyzer.DefaultChange) {
	if why := c.Comparison.Omitted; why != "" {
		o.add(0, o.quote(c.Path), " is ", why, ", so it is not compared with ", o.quote(c.Comparison.Old))
		return
	}
	title := o.quote(c.Path) + ", compared with " + o.quote(c.Comparison.Old) + ":"
	inputs := "any well-typed input"
	if c.Comparison.Narrowed {
		inputs += " that the options leave"
	}
	changes = slices.DeleteFunc(changes, func(x analyzer.Change) bool { return x.Status == analyzer.Same })
	if len(changes)+len(defaults) == 0 {
		o.add(0, title, " no object differs for ", inputs)
		return
	}
	o.add(0, title)
	o.listed = map[analyzer.FieldChange]string{}
	var stamped []analyzer.Change
	for _, status := range listedStatuses {
		for _, x := range changes {
			switch {
			case x.Status != status:
			case isOnlyStamped(x):
				stamped = append(stamped, x)
			default:
				o.object(x)
			}
		}
	}
	o.stamps(stamped)
	o.defaults(defaults)
	switch {
	case len(changes) == 0:
		o.add(1, "no object differs for ", inputs)
	case len(changes) == len(stamped):
		o.add(1, "nothing else in the objects differs for ", inputs)
	}
}

var listedStatuses = []analyzer.Status{analyzer.Added, analyzer.Removed, analyzer.Changed, analyzer.Unknown}

func isOnlyStamped(x analyzer.Change) bool {
	return x.Status == analyzer.Changed && x.Stamps && len(x.Fields)+len(x.Uncompared) == 0
}

func (o *outliner) name(x analyzer.Change) string {
	if x.Kind == "" {
		return "the objects of " + o.quote(x.Location.File)
	}
	return o.quote(strings.TrimSpace(x.Kind + " " + x.Name))
}

func (o *outliner) when(condition string) string {
	if condition == "" {
		return ""
	}
	return ", when " + o.quote(condition)
}

func (o *outliner) object(x analyzer.Change) {
	restart := ""
	if x.RestartsPods {
		restart = " (pods restart)"
	}
	o.add(1, string(x.Status), ": ", o.name(x), o.when(x.Condition), restart)
	fields := o.withoutRepeats(x.Fields)
	for _, f := range fields[:min(len(fields), maxFields)] {
		o.add(2, o.field(f), o.when(f.Condition))
		o.listed[f] = cmp.Or(o.listed[f], o.name(x))
	}
	o.more(len(fields)-maxFields, "more field")
	if x.Stamps && len(x.Fields) == 0 {
		o.add(2, "version labels or checksums differ")
	}
	parts := joinLines(x.Uncompared)
	for _, what := range parts[:min(len(parts), maxFields)] {
		o.add(2, "not compared: ", o.quote(what))
	}
	o.more(len(parts)-maxFields, "more uncompared part")
}

// withoutRepeats gives one line to the differences that an object shares with an earlier one, as a helper's labels do, and returns the others.
func (o *outliner) withoutRepeats(fields []analyzer.FieldChange) (rest []analyzer.FieldChange) {
	const fewest = 3
	paths := map[string][]string{}
	for _, f := range fields {
		paths[o.listed[f]] = append(paths[o.listed[f]], f.Path)
	}
	for _, f := range fields {
		switch earlier := o.listed[f]; {
		case earlier == "" || len(paths[earlier]) < fewest:
			rest = append(rest, f)
		case f.Path == paths[earlier][0]:
			o.add(2, o.quote(f.Path), " and ", count(len(paths[earlier])-1, "more field"), ": as in ", earlier)
		}
	}
	return rest
}

// joinLines makes "a.yaml:1, 2" of "a.yaml:1" and "a.yaml:2".
func joinLines(parts []string) (joined []string) {
	index := map[string]int{}
	for _, part := range parts {
		file := strings.TrimRight(part, "0123456789")
		if i, seen := index[file]; seen && strings.HasSuffix(file, ":") {
			joined[i] += ", " + part[len(file):]
		} else {
			index[file], joined = len(joined), append(joined, part)
		}
	}
	return joined
}

func (o *outliner) field(f analyzer.FieldChange) string {
	switch {
	case f.Path != "":
		return o.difference(f.Path, f.Old, f.New)
	case f.Old == "" && f.New != "":
		return "only the new chart emits it"
	case f.New == "" && f.Old != "":
		return "only the old chart emits it"
	}
	return "only one of the charts emits it"
}

func (o *outliner) difference(path, before, after string) string {
	value := func(text string) string {
		if text == "" {
			return "(none)"
		}
		return o.quote(text)
	}
	return o.quote(path) + ": " + value(before) + " → " + value(after)
}

func (o *outliner) more(n int, noun string) {
	if n > 0 {
		o.add(2, "and ", count(n, noun), ", in the JSON report")
	}
}

// stamps folds what every release of a chart changes. Restarts are still named, since users notice them.
func (o *outliner) stamps(changes []analyzer.Change) {
	if len(changes) == 0 {
		return
	}
	var restarted []string
	for _, x := range changes {
		if x.RestartsPods {
			restarted = append(restarted, o.name(x))
		}
	}
	if more := len(restarted) - maxFolded; more > 0 {
		restarted = append(restarted[:maxFolded], fmt.Sprintf("and %d more", more))
	}
	restarts := "no pods restart"
	if restarted != nil {
		restarts = "pods restart in " + strings.Join(restarted, ", ")
	}
	o.add(1, "only version labels or checksums: ", count(len(changes), "object"), " (", restarts, ")")
}

func (o *outliner) defaults(defaults []analyzer.DefaultChange) {
	if len(defaults) > 0 {
		o.add(1, "defaults:")
	}
	for _, d := range defaults[:min(len(defaults), maxDefaults)] {
		o.add(2, o.difference(d.Path, d.Old, d.New))
	}
	o.more(len(defaults)-maxDefaults, "more default")
}

// changes writes the outline as text.
func (p printer) changes(r analyzer.Report) {
	lines := outline(r, func(text string) string { return text })
	for _, l := range lines {
		text := terminal.Safe(l.text) // as a whole, since a CI command may straddle two quotes
		if l.depth == 0 {
			text = p.paint(text, color.Bold)
		}
		p.printf("%s%s\n", strings.Repeat("  ", l.depth), text)
	}
	if lines != nil {
		p.printf("\n")
	}
}

// tallyChanges counts objects by status, in words.
func tallyChanges(changes []analyzer.Change) string {
	byStatus := map[analyzer.Status]int{}
	for _, x := range changes {
		byStatus[x.Status]++
	}
	var counts []string
	for _, status := range append(slices.Clip(listedStatuses), analyzer.Same) {
		switch n := byStatus[status]; {
		case n > 0 && counts == nil:
			counts = append(counts, count(n, "object")+" "+string(status))
		case n > 0:
			counts = append(counts, fmt.Sprint(n, " ", status))
		}
	}
	return cmp.Or(strings.Join(counts, ", "), "no objects compared")
}

// uncompared counts the objects of which more may differ than is reported.
func uncompared(changes []analyzer.Change) (n int) {
	for _, x := range changes {
		if x.Status == analyzer.Unknown || len(x.Uncompared) > 0 {
			n++
		}
	}
	return n
}
