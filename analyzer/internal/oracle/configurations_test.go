package oracle

import (
	"bytes"
	"hash/fnv"
	"iter"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/given"
	"github.com/chartvet/chartvet/parser"
)

// leastFound is the percentage of planted misspellings that must be found.
const leastFound = 95

// A ciFile is a values file that a chart is tested with.
type ciFile struct {
	dir, name string
	// values are as Helm reads them.
	values map[string]any
	keys   []given.Key
}

// ciFiles yields those of the corpus that Helm renders.
func ciFiles(t *testing.T, seen tally) iter.Seq[ciFile] {
	dirs := corpus(t)
	return func(yield func(ciFile) bool) {
		for _, dir := range dirs {
			names, err := filepath.Glob(filepath.Join(dir, "ci", "*.yaml"))
			check(t, err)
			for _, name := range names {
				if file, ok := readCIFile(t, dir, name); !ok {
					seen["skipped: files that Helm does not render"]++
				} else if seen["files"]++; !yield(file) {
					return
				}
			}
		}
	}
}

func readCIFile(t *testing.T, dir, name string) (_ ciFile, ok bool) {
	data, err := os.ReadFile(name)
	check(t, err)
	values, err := loader.LoadValues(bytes.NewReader(data))
	if helm, _ := renderValues(t, dir, values); err != nil || helm.output == nil {
		return ciFile{}, false
	}
	layer, err := given.File(name, data)
	check(t, err)
	stack, err := given.NewStack(layer)
	check(t, err)
	return ciFile{dir, name, values, stack.Keys()}, true
}

// findingsIn returns those that stand in a values file, when it is checked alone.
func findingsIn(t *testing.T, dir, name string) []analyzer.Finding {
	a, err := analyzer.New(analyzer.Options{Exact: true, Values: parser.Values{Files: []string{name}}})
	check(t, err)
	input, err := load(dir)
	check(t, err)
	report, err := a.Analyze(input)
	check(t, err)
	return slices.DeleteFunc(report.Findings, func(f analyzer.Finding) bool {
		return checkout.Resolve(f.Location.File) != checkout.Resolve(name)
	})
}

// TestConformanceOfIdleKeys removes each key that is called unknown or ineffective, and expects the same from Helm.
func TestConformanceOfIdleKeys(t *testing.T) {
	seen := tally{}
	for file := range ciFiles(t, seen) {
		for _, f := range findingsIn(t, file.dir, file.name) {
			if f.Rule != "unknown-value" && f.Rule != "ineffective-value" {
				continue
			}
			var paths [][]string // aliases may bring a key to several
			for _, key := range file.keys {
				if line, column := key.Key.File.Position(key.Key.Start); line == f.Location.Line && column == f.Location.Column {
					paths = append(paths, key.Path)
				}
			}
			if paths == nil {
				t.Errorf("MISS %s:%d: this stands on no key: %s", file.name, f.Location.Line, f.Message)
			} else if changed, compared := changedFile(t, file.dir, file.values, chart.Without(file.values, paths...)); changed != "" || !compared {
				t.Errorf("MISS %s:%d: %s, but without it Helm stops or changes %q", file.name, f.Location.Line, f.Message, changed)
			} else {
				seen["confirmed: "+f.Rule]++
				t.Logf("%s:%d: %s; %s", file.name, f.Location.Line, f.Message, f.Help)
			}
		}
	}
	seen.log(t)
}

// TestConformanceOfPlantedMisspellings misspells one key that matters in each file, and expects a new finding on its line.
func TestConformanceOfPlantedMisspellings(t *testing.T) {
	seen, found, tries := tally{}, 0, 0
	for file := range ciFiles(t, seen) {
		// A seed from its names keeps a file's try the same in any folder and beside any other charts.
		seed := fnv.New64a()
		seed.Write([]byte(filepath.Base(file.dir) + "/" + filepath.Base(file.name)))
		random := rand.New(rand.NewPCG(1, seed.Sum64()))
		key, slip, ok := file.keyThatMatters(t, random, seen)
		if !ok {
			seen["skipped: files without a key that matters"]++
			continue
		}
		at, planted := key.Key, filepath.Join(t.TempDir(), "planted.yaml")
		check(t, os.WriteFile(planted, []byte(at.File.Text[:at.Start]+slip+at.File.Text[at.End:]), 0o600))
		tries++
		if rule := file.newRuleAt(t, planted, at.Line()); rule != "" {
			seen["found as "+rule]++
			found++
		} else {
			t.Logf("MISS %s:%d: %s for %s", file.name, at.Line(), slip, strings.Join(key.Path, "."))
		}
	}
	if seen.log(t); tries == 0 {
		t.Skip("no chart has a ci/*.yaml with a key that matters")
	}
	share := 100 * float64(found) / float64(tries)
	if t.Logf("%d of %d misspellings are found on their line (%.1f%%)", found, tries, share); share < leastFound {
		t.Errorf("that is under %d%%", leastFound)
	}
}

// newRuleAt returns a rule that reports a line in a changed copy of the file, and not in the file itself.
func (file ciFile) newRuleAt(t *testing.T, changed string, line int) string {
	for _, f := range findingsIn(t, file.dir, changed) {
		isSame := func(old analyzer.Finding) bool { return old.Rule == f.Rule && old.Location.Line == line }
		// A key that matters was not unknown before, which saves a run.
		if f.Location.Line == line && (f.Rule == "unknown-value" || !slices.ContainsFunc(findingsIn(t, file.dir, file.name), isSame)) {
			return f.Rule
		}
	}
	return ""
}

var plainKey = regexp.MustCompile(`^[A-Za-z][\w-]{2,}$`)

// keyThatMatters draws a key that the chart declares or names, and without which Helm gives something else. It returns a misspelling of it too.
func (file ciFile) keyThatMatters(t *testing.T, random *rand.Rand, seen tally) (_ given.Key, slip string, ok bool) {
	input, err := load(file.dir)
	check(t, err)
	release, err := input.WholeRelease(nil)
	check(t, err)
	for _, i := range random.Perm(len(file.keys)) {
		key := file.keys[i]
		if !key.Wins || key.Borrowed || !plainKey.MatchString(key.Key.Text()) {
			seen["keys passed over: overridden, borrowed, or no plain word"]++
		} else if _, declared := release.Root.Preset(key.Path); !declared && (!namesKey(release.Root, key.Key.Text()) || file.printsAnyName(t, key.Path)) {
			seen["keys passed over: free-form"]++
		} else if changed, compared := changedFile(t, file.dir, file.values, chart.Without(file.values, key.Path)); changed == "" && compared {
			seen["keys passed over: Helm gives the same without them"]++
		} else {
			return key, misspell(key.Key.Text(), random), true
		}
	}
	return given.Key{}, "", false
}

// printsAnyName reports whether a key is like a label, which Helm prints whatever it is called. A template may have its name by chance.
func (file ciFile) printsAnyName(t *testing.T, path []string) bool {
	const name = "anyothername"
	v, _ := chart.At(file.values, path...)
	helm, _ := renderValues(t, file.dir, chart.Edit(file.values, path[:len(path)-1], func(table map[string]any) { table[name] = v }))
	return slices.ContainsFunc(slices.Collect(maps.Values(helm.output)), func(text string) bool { return strings.Contains(text, name) })
}

func namesKey(root *chart.Chart, name string) (does bool) {
	field := regexp.MustCompile(`\{\{[^}]*\.` + name + `\b`)
	root.Walk(func(c *chart.Chart, _ []string) {
		does = does || slices.ContainsFunc(c.Templates, func(t chart.Template) bool { return field.MatchString(t.Text) })
	})
	return does
}

// misspell swaps, drops or doubles a letter.
func misspell(word string, random *rand.Rand) string {
	for {
		i := random.IntN(len(word) - 1)
		slips := []string{word[:i] + word[i+1:i+2] + word[i:i+1] + word[i+2:], word[:i] + word[i+1:], word[:i+1] + word[i:]}
		if slip := slips[random.IntN(len(slips))]; slip != word {
			return slip
		}
	}
}
