// Package baseline records the findings that a repository already has, so that only new ones are reported.
//
// It does not use fingerprints. Those tell like findings apart by counting them in one report,
// so they change with the charts that are checked, and give an old finding's place to a copy above it.
package baseline

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/checkout"
)

// A Baseline is a set of accepted findings, and the file that holds it.
type Baseline struct {
	file    string
	dir     string // absolute; the paths of entries start here
	entries []entry
}

// New returns an empty baseline that will be saved to a file.
func New(file string) *Baseline {
	return &Baseline{file: file, dir: filepath.Dir(checkout.Resolve(file))}
}

// An identity is what a finding must share with an entry to match it.
// It leaves out the message, whose words and versions change from one release of chartvet to the next.
type identity struct {
	File string `json:"file"`
	Rule string `json:"rule"`
	Code string `json:"code"`
	API  string `json:"api,omitempty"`
}

type entry struct {
	identity
	Severity analyzer.Severity `json:"severity"`
	// Context only decides which findings are new where there are more of one identity than entries.
	Context context `json:"context"`
}

// Filter returns the findings that are new. mended counts the entries at or below the checked paths that match no finding.
func (b *Baseline) Filter(findings []analyzer.Finding, checked []string) (fresh []analyzer.Finding, mended int) {
	partners, fresh := match(b.entries, b.describe(findings)), []analyzer.Finding{}
	for i, f := range findings {
		if partners[i] < 0 {
			fresh = append(fresh, f)
		}
	}
	_, gone := b.unmatched(partners, checked)
	return fresh, len(gone)
}

// Update accepts the findings, and forgets all others at or below the checked paths.
func (b *Baseline) Update(findings []analyzer.Finding, checked []string) {
	current := b.describe(findings)
	partners := match(b.entries, current)
	for i, j := range partners {
		if j >= 0 {
			current[i].Context = b.entries[j].Context // so that an edit nearby makes no diff
		}
	}
	elsewhere, _ := b.unmatched(partners, checked)
	b.entries = slices.Concat(current, elsewhere)
}

// unmatched returns the entries without a partner, outside and inside the checked paths.
func (b *Baseline) unmatched(partners []int, checked []string) (outside, inside []entry) {
	matched := map[int]bool{}
	for _, j := range partners {
		matched[j] = true
	}
	var scopes []string
	for _, path := range checked {
		scopes = append(scopes, filepath.Join(b.dir, b.name(path))+string(filepath.Separator))
	}
	for j, e := range b.entries {
		if matched[j] {
			continue
		}
		file := filepath.Join(b.dir, e.File) + string(filepath.Separator)
		if slices.ContainsFunc(scopes, func(scope string) bool { return strings.HasPrefix(file, scope) }) {
			inside = append(inside, e)
		} else {
			outside = append(outside, e)
		}
	}
	return outside, inside
}

func (b *Baseline) describe(findings []analyzer.Finding) []entry {
	return b.describeFrom(findings, nil)
}

// describeFrom reads the code around a finding from the copy of its file, if there is one.
func (b *Baseline) describeFrom(findings []analyzer.Finding, copies map[string]string) (entries []entry) {
	var file, name string
	var lines []line
	for _, f := range findings {
		if f.Location.File != file { // findings come sorted by file
			file, name, lines = f.Location.File, b.name(f.Location.File), readLines(cmp.Or(copies[f.Location.File], f.Location.File))
		}
		e := entry{identity{File: name, Rule: f.Rule, Code: codeAt(f.Location)}, f.Severity, contextOf(f.Location, lines)}
		if f.Argument != "" { // it has no line, so several share the one that stands in
			e.Code = f.Argument + ": " + e.Code
		}
		if f.API != nil {
			e.API = f.API.APIVersion + " " + f.API.Kind
		}
		entries = append(entries, e)
	}
	return entries
}

var archiveVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-v?\d+\.\d+\.\d+[^/]*(\.tgz(?:/|$))`) })

// name leaves the version out of an archive's name, so that a dependency's old findings stay old when it is upgraded.
func (b *Baseline) name(path string) string {
	return archiveVersion().ReplaceAllString(checkout.Relative(b.dir, checkout.Resolve(path)), "$1")
}

// codeAt returns the start of the text at a location, with its white space evened out.
func codeAt(l analyzer.Location) string {
	const limit = 200
	text := []rune(l.Source)
	if l.EndLine == l.Line {
		text = text[:min(l.EndColumn-1, len(text))]
	}
	text = []rune(strings.Join(strings.Fields(string(text[min(l.Column-1, len(text)):])), " "))
	return string(text[:min(len(text), limit)])
}
