// Package report writes an analyzer's report in the formats that people and programs read.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"

	"github.com/chartvet/chartvet/analyzer"
)

// jsonVersion changes only if a program that reads the report would break.
const jsonVersion = 1

// JSON writes the report as one object.
func JSON(w io.Writer, r analyzer.Report) error {
	return writeJSON(w, struct {
		Version int `json:"version"`
		analyzer.Report
	}{jsonVersion, r})
}

// writeJSON also escapes what could act on a terminal or a CI log, where reports often end up.
func writeJSON(w io.Writer, value any) error {
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	var safe bytes.Buffer
	afterHash := false
	for _, r := range plain.String() {
		// Outside strings there is no # and nothing that does not print, but for line ends.
		if r == '#' && afterHash || r != '\n' && !unicode.IsGraphic(r) {
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&safe, `\u%04x`, unit)
			}
		} else {
			safe.WriteRune(r)
		}
		afterHash = r == '#' || afterHash && unicode.IsMark(r)
	}
	_, err := safe.WriteTo(w)
	return err
}
