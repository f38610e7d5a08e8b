// Package posix writes commands that are safe to paste into a shell.
package posix

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// shellWord matches what needs no quotes. Zsh expands a word that starts with "=".
var shellWord = regexp.MustCompile(`^[\w./:@,+-][\w./:@=,+-]*$`)

// Shell joins words into a command line for a POSIX shell, on one line and with nothing unprintable in it.
func Shell(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case shellWord.MatchString(word):
			quoted[i] = word
		case strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsPrint(r) }):
			var b strings.Builder
			body := strings.TrimRight(word, "\n")
			for _, c := range []byte(body) {
				fmt.Fprintf(&b, `\%03o`, c)
			}
			quoted[i] = `"$(printf '` + b.String() + `')"`
			// A substitution drops its final newlines, so these come from the one that ends a fresh shell's IFS.
			quoted[i] += strings.Repeat(`"${IFS#??}"`, len(word)-len(body))
		default:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
