// Package terminal keeps text from a chart from acting on a terminal or a CI log.
package terminal

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// commandMark matches what CI runners take for a command: "::" at the start of a line, and "##[" or "##vso[" anywhere.
// Combining marks may be skipped when a runner compares text.
var commandMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pZ\pM]*:\pM*:|#\pM*#[\w\pM]*\[`) })

// Safe returns text on one line, with each character that does not print, or that would complete a CI command, spelt as an escape.
// The result for a prefix of text is a prefix of the result.
func Safe(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	if !strings.ContainsAny(text, ":#") {
		return b.String()
	}
	return commandMark().ReplaceAllStringFunc(b.String(), func(mark string) string {
		last := len(mark) - 1
		return mark[:last] + `\x` + strconv.FormatInt(int64(mark[last]), 16)
	})
}
