// Package terminal keeps text from a chart from acting on a terminal or a CI log.
package terminal

import (
	"strconv"
	"strings"
	"unicode"
)

// Safe returns text on one line, with each character that does not print spelt as an escape.
func Safe(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}
