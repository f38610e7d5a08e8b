package analyzer

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Report is the outcome of analysing some inputs.
type Report struct {
	Findings []Finding `json:"findings"` // by file, line, column and rule
	Charts   []Chart   `json:"charts"`
	Skipped  []Skip    `json:"skipped,omitempty"`
	// Changes and Defaults come from Diff alone. Changes is then never nil.
	Changes  []Change        `json:"changes,omitzero"`
	Defaults []DefaultChange `json:"changedDefaults,omitempty"`
}

// A Skip is a release that was found but not checked.
type Skip struct {
	Configuration string `json:"configuration"`
	File          string `json:"file"`
	Line          int    `json:"line"`
	Reason        string `json:"reason"`
	// Command would get its chart. It is safe to paste into a POSIX shell.
	Command string `json:"command,omitempty"`
}

// A Severity says how much a finding matters.
type Severity string

// The severities, gravest first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// AtLeast reports whether s is as grave as threshold.
func (s Severity) AtLeast(threshold Severity) bool { return s.rank() >= threshold.rank() }

func (s Severity) rank() int { return slices.Index([]Severity{Note, Warning, Error}, s) }

// A Finding is one fault, or one piece of dead code. Its texts may quote the chart, and are not escaped for any format.
type Finding struct {
	Rule     string    `json:"rule"`
	Severity Severity  `json:"severity"`
	Message  string    `json:"message"`
	Help     string    `json:"help,omitempty"`     // how to mend it
	Versions string    `json:"versions,omitempty"` // in words: the Kubernetes versions on which it happens
	Location Location  `json:"location"`
	Related  []Related `json:"related,omitempty"`
	API      *API      `json:"api,omitempty"`
	Output   *Output   `json:"output,omitempty"`
	Witness  *Witness  `json:"witness,omitempty"`
	// Configurations names the environments, releases and values files in which it holds, if any were checked.
	Configurations []string `json:"configurations,omitempty"`
	// Argument is the one that causes it, such as "--set a.b=1". The message starts with it.
	Argument string `json:"-"`
	// Fingerprint is unique in a report, and stays the same when lines move.
	Fingerprint string `json:"fingerprint"`
	// Fixes are alternatives, the best first. They are proposals: nothing has analysed their results.
	Fixes []Fix `json:"-"`

	identity string // what the fingerprint is made from, beside a count of its like
}

// A Location is a range of text. Lines and columns start at 1, columns count code points, and the end is exclusive.
type Location struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	// Commit is set if the range lies in the file as this git commit had it.
	Commit string `json:"commit,omitempty"`
	// Source is the first line of the range, whole. The file may lie in an archive.
	Source string `json:"-"`
}

// A Fix is a change that is meant to remove a finding.
type Fix struct {
	Title string // a verb phrase
	Edits []Edit // they do not overlap, and each is located in the text as it was before any of them
	// Unsafe is set if it may remove what the author wanted, or make an input fail that rendered. Someone should read it first.
	Unsafe bool
}

// An Edit replaces a range of text. An empty range makes it an insertion. A byte order mark is no part of the text.
type Edit struct {
	Location Location
	NewText  string
}

// An Output is a few lines of what a template gives for the witness, without blank ones and comments.
type Output struct {
	Lines []string `json:"lines"`
	Bad   int      `json:"bad"` // the index of the line at fault
}

// A Related is another place that explains a finding.
type Related struct {
	Message  string   `json:"message"`
	Location Location `json:"location"`
	// Call marks an include on the way to the fault. Such places are listed innermost first.
	Call bool `json:"-"`
}

// An API is the type of an emitted document.
type API struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
}

// A Witness is an input on which Helm shows a finding.
type Witness struct {
	KubeVersion string         `json:"kubeVersion,omitempty"`
	Values      map[string]any `json:"values,omitempty"` // as a values file; for a plain template, its data
	Set         []string       `json:"set,omitempty"`    // as --set, which makes numbers int64
	APIVersions []string       `json:"apiVersions,omitempty"`
	Upgrade     bool           `json:"upgrade,omitempty"`
	// HelmVersion is set only if the newest Helm does not show the finding.
	HelmVersion string `json:"helmVersion,omitempty"`
	// Command is safe to paste into a POSIX shell.
	Command string `json:"command,omitempty"`
	// OldCommand is its like for the old chart, in a finding of Diff.
	OldCommand string `json:"oldCommand,omitempty"`
	// NeedsCluster is set if 'helm template' cannot imitate the cluster.
	NeedsCluster bool `json:"needsCluster,omitempty"`
	// Masked is set if Helm first stops at a missing dependency, another finding or a demand of the chart. MaskedBy names them, in words.
	Masked   bool     `json:"masked,omitempty"`
	MaskedBy []string `json:"maskedBy,omitempty"`
	// Settings says in words how the witness differs from the defaults.
	Settings []string `json:"-"`
}

// A Chart says how much of one input was understood.
type Chart struct {
	Path string `json:"path"`
	// Configuration names the environment, release or values file that the chart was checked with, if any.
	Configuration string `json:"configuration,omitempty"`
	// Comparison is set in a report on an upgrade.
	Comparison *Comparison `json:"comparison,omitempty"`
	// Conditions counts the branch conditions that were reached, and Undecided those that rested on something unknown.
	Conditions int `json:"conditions"`
	Undecided  int `json:"undecided"`
	// Degraded lists the files that ran out of budget, and were analysed with values held at their defaults.
	Degraded []string `json:"degraded"`
	// Unconfirmed counts the searches for a witness that neither found one nor ruled one out.
	Unconfirmed int `json:"unconfirmed"`
	// Traced counts the executions of a Go program's templates that were checked against the type of their data.
	// Untraced counts the others, and the templates whose text or use is not known.
	Traced   int `json:"traced,omitempty"`
	Untraced int `json:"untraced,omitempty"`
	// Untyped counts the fields that traced executions read from a part of their data whose type is not known.
	Untyped int `json:"untyped,omitempty"`
	// Gaps has one entry for each of the untraced and the untyped.
	Gaps []Blindspot `json:"-"`
	// GivenUp is Unconfirmed by the kind of work, in words.
	GivenUp map[string]int `json:"-"`
	// Documents counts those that the templates can emit, and DocumentsRead those whose top level is known for all inputs.
	Documents     int `json:"-"`
	DocumentsRead int `json:"-"`
	// Blindspots has one entry for each undecided condition.
	Blindspots []Blindspot `json:"-"`
}

// A Blindspot is an undecided condition, or a call that was not traced. Its location is empty if it lies in text given to tpl.
type Blindspot struct {
	Reason   string
	Location Location
}

func (l Location) compare(other Location) int {
	return cmp.Or(strings.Compare(l.File, other.File), l.Line-other.Line, l.Column-other.Column)
}

// parentKeys matches all of a value's path but its last key. A chart and its parent name one value by different paths.
var parentKeys = regexp.MustCompile(`\.Values\.([\w-]+\.)*`)

// Merge joins reports. A finding in a file that several charts or configurations share appears once, at its gravest.
func Merge(reports ...Report) Report {
	merged := Report{Findings: []Finding{}, Charts: []Chart{}}
	for _, r := range reports {
		merged.Findings, merged.Charts = append(merged.Findings, r.Findings...), append(merged.Charts, r.Charts...)
		merged.Skipped, merged.Defaults = append(merged.Skipped, r.Skipped...), append(merged.Defaults, r.Defaults...)
		if r.Changes != nil {
			merged.Changes = append(append([]Change{}, merged.Changes...), r.Changes...)
		}
	}
	order := func(a, b Finding) int {
		if byPlace := cmp.Or(a.Location.compare(b.Location), strings.Compare(a.Rule, b.Rule)); byPlace != 0 {
			return byPlace
		}
		return strings.Compare(parentKeys.ReplaceAllString(a.Message, ""), parentKeys.ReplaceAllString(b.Message, ""))
	}
	slices.SortStableFunc(merged.Findings, func(a, b Finding) int {
		return cmp.Or(order(a, b), b.Severity.rank()-a.Severity.rank(), len(a.Message)-len(b.Message))
	})
	for i, first := 1, 0; i < len(merged.Findings); i++ {
		if kept, f := &merged.Findings[first], merged.Findings[i]; order(*kept, f) != 0 {
			first = i
		} else if f.Configurations != nil {
			kept.Configurations = slices.Compact(slices.Sorted(slices.Values(slices.Concat(kept.Configurations, f.Configurations))))
		}
	}
	merged.Findings = slices.CompactFunc(merged.Findings, func(a, b Finding) bool { return order(a, b) == 0 })
	seen := map[string]int{}
	for i, f := range merged.Findings {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", f.identity, seen[f.identity]))
		merged.Findings[i].Fingerprint = hex.EncodeToString(sum[:16])
		seen[f.identity]++
	}
	return merged
}
