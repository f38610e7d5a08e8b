package history

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// command is only for git's plumbing, which runs no filter or hook and leaves the index alone.
func command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = dir
	// A hook inherits these for its own working directory. The chart's folder decides the repository here.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}, name)
	})
	// A partial clone would fetch what it lacks. An older git does not know the first setting, but obeys the second.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "LC_ALL=C")
	return cmd
}

// git returns a command's output without the last line end. Its error has git's own words.
func git(dir string, args ...string) (string, error) {
	out, err := command(dir, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = fmt.Errorf("git: %s", bytes.TrimPrefix(bytes.TrimSpace(exit.Stderr), []byte("fatal: ")))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// topOf returns the root of the work tree that holds a folder.
func topOf(dir string) (string, error) {
	top, err := git(dir, "rev-parse", "--show-toplevel")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git is needed, and is not on the PATH")
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return "", errors.New("not in a git repository")
	}
	return top, err
}

// resolve returns the id of the commit that a ref names.
func resolve(top, ref string) (string, error) {
	// The ref is read alone first, since a suffix would become a part of a search such as ":/text".
	id, err := git(top, "rev-parse", "--verify", "--quiet", "--end-of-options", ref)
	if err == nil && !strings.HasPrefix(id, "^") {
		if id, err = git(top, "rev-parse", "--verify", "--quiet", id+"^{commit}"); err == nil {
			return id, nil
		}
	}
	if shallow, _ := git(top, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", fmt.Errorf("this shallow clone has no commit %q; fetch it first (fetch-depth: 0 in GitHub Actions, GIT_DEPTH: 0 in GitLab)", ref)
	}
	return "", fmt.Errorf("the repository has no commit %q", ref)
}

// An entry is a file or a symbolic link of a commit.
type entry struct {
	name, id string
	link     bool
}

// list returns a commit's entries by name. It leaves out submodules, whose files are in another repository.
func list(top, commit string) (entries []entry, err error) {
	out, err := git(top, "ls-tree", "-r", "-z", commit)
	for line := range strings.SplitSeq(out, "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		if f := strings.Fields(about); len(f) == 3 && f[1] == "blob" {
			entries = append(entries, entry{name, f[2], f[0] == "120000"})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	return entries, err
}

// renames maps the old names of the files that git sees as renamed since a commit to their new ones.
// It is empty if git cannot tell, which only makes more files count as new.
func renames(top, commit string) map[string]string {
	out, _ := git(top, "diff-index", "--cached", "--find-renames", "--diff-filter=R", "--name-status", "-z", commit, "--")
	moved := map[string]string{}
	for record := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(record) == 3 {
			moved[record[1]] = record[2]
		}
	}
	return moved
}

// Refs lists the names of commits in the repository of the working directory, if there is one.
func Refs() []string {
	out, err := git(".", "for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes", "refs/tags")
	if err != nil {
		return nil
	}
	return append(strings.Fields(out), "HEAD")
}
