package oracle

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A step is one commit's change to the templates of one chart.
type step struct{ repository, commit, chart string }

func (s step) String() string {
	return filepath.Base(s.repository) + " " + s.commit[:10] + " " + s.chart
}

// maxTemplates is the size in bytes above which a chart is left out, since Helm renders each once for every switch.
const maxTemplates = 30_000

// history returns the newest steps of the git clones in $REPOSITORIES, from each in turn, and how many of them to use.
func history(t *testing.T) (steps []step, wanted int) {
	t.Helper()
	root := os.Getenv("REPOSITORIES")
	if root == "" {
		t.Skip("set REPOSITORIES to the absolute path of a folder of git clones that hold charts")
	}
	t.Parallel()
	wanted, err := strconv.Atoi(cmp.Or(os.Getenv("PAIRS"), "200"))
	check(t, err)
	clones, err := os.ReadDir(root)
	check(t, err)
	var all [][]step
	for _, clone := range clones {
		all = append(all, stepsOf(t, filepath.Join(root, clone.Name()), wanted))
	}
	for i := range wanted {
		for _, ofClone := range all {
			if i < len(ofClone) {
				steps = append(steps, ofClone[i])
			}
		}
	}
	return steps, wanted
}

func stepsOf(t *testing.T, repository string, most int) (steps []step) {
	// Reading every path of a few commits is much faster than letting git search all of them for a pattern.
	log, err := git(repository, "log", "--first-parent", "--no-renames", "--name-only", "--format=%x00%H", "-n", strconv.Itoa(5*most))
	if err != nil {
		t.Fatalf("%s: %v", repository, err)
	}
	for record := range strings.SplitSeq(string(log), "\x00") {
		commit, files, _ := strings.Cut(record, "\n")
		for file := range strings.Lines(files) {
			if dir, _, ok := strings.Cut("/"+file, "/templates/"); ok {
				steps = append(steps, step{repository, commit, path.Clean("." + dir)})
				break
			}
		}
	}
	return steps
}

func git(repository string, args ...string) ([]byte, error) {
	cmd := exec.Command("git", append([]string{"-C", repository}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=") // a partial clone would download
	return cmd.Output()
}

// unpack writes the chart as it was before and after the step, or says why it is of no use.
func (s step) unpack(dir string) (before, after, skip string) {
	listing, _ := git(s.repository, "ls-tree", "-r", "--format=%(objectsize)", s.commit, path.Join(s.chart, "templates"))
	size := 0
	for _, field := range strings.Fields(string(listing)) {
		n, _ := strconv.Atoi(field)
		size += n
	}
	if size > maxTemplates {
		return "", "", "large"
	}
	before, after = filepath.Join(dir, "old"), filepath.Join(dir, "new")
	for commit, to := range map[string]string{s.commit + "^": before, s.commit: after} {
		if !s.unpackChart(commit, s.chart, to) {
			skip = "added, removed, or with a dependency from elsewhere"
		}
	}
	return before, after, skip
}

// unpackChart takes the dependencies from the folders beside the chart, and reports whether it is complete then.
func (s step) unpackChart(commit, chart, to string) bool {
	archive, err := git(s.repository, "archive", commit+":"+strings.TrimPrefix(chart, "."))
	if err != nil || os.MkdirAll(to, 0o777) != nil {
		return false
	}
	tar := exec.Command("tar", "-xC", to)
	if tar.Stdin = bytes.NewReader(archive); tar.Run() != nil {
		return false
	}
	c, err := loadHelm(to)
	if err != nil {
		return false
	}
	var missing []string
	for _, d := range c.Metadata.Dependencies {
		if !holds(c, d) && !slices.Contains(missing, d.Name) {
			missing = append(missing, d.Name)
		}
	}
	// More would make it a large chart.
	return missing == nil || len(missing) == 1 && filepath.Base(filepath.Dir(to)) != "charts" &&
		s.unpackChart(commit, path.Join(chart, "..", missing[0]), filepath.Join(to, "charts", missing[0]))
}
