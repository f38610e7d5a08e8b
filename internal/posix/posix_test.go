package posix

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

// throughShell returns the words that sh makes of Shell's line.
func throughShell(t rapid.TB, dir string, words []string) []string {
	t.Helper()
	line := Shell(words)
	if strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
		t.Errorf("%q has a character that does not print", line)
	}
	sh := exec.Command("sh", "-c", `printf '%s\000' `+line)
	sh.Dir = dir
	out, err := sh.Output()
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

func needShell(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
}

func TestShellQuotesOnlyWhatNeedsIt(t *testing.T) {
	got := Shell([]string{"helm", "./a-b", "--set", "a.b=1,c=x@y", "a[0]=b c"})
	if want := "helm ./a-b --set a.b=1,c=x@y 'a[0]=b c'"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestShellKeepsAwkwardWords(t *testing.T) {
	needShell(t)
	for _, word := range []string{
		"", " ", "it's", `"`, `\`, "$HOME", "$(echo x)", "`echo x`", "a;b", "*", "~", "#", "{a,b}", "!", "größe", "100%s",
		"a\nb", "\x1b[31m", "\u202e", "\xff", "\t%d\\n", "key=line\n",
	} {
		if got := throughShell(t, t.TempDir(), []string{word}); !slices.Equal(got, []string{word}) {
			t.Errorf("%q comes back as %q", word, got)
		}
	}
}

func TestShellRoundTrip(t *testing.T) {
	needShell(t)
	dir, word := t.TempDir(), rapid.StringOf(rapid.RuneFrom([]rune("q0 '\"\\$`*?~#=,%!(){}[]-\t\r\x1b\u00a0é🙂")))
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 1, 5).Draw(t, "words")
		if got := throughShell(t, dir, words); !slices.Equal(got, words) {
			t.Errorf("%q comes back as %q", words, got)
		}
	})
}
