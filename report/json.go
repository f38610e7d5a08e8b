// Package report writes an analyzer's report in the formats that people and programs read.
package report

import (
	"encoding/json"
	"io"

	"github.com/chartvet/chartvet/analyzer"
)

// jsonVersion changes only if a program that reads the report would break.
const jsonVersion = 1

// JSON writes the report as one object.
func JSON(w io.Writer, r analyzer.Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Version int `json:"version"`
		analyzer.Report
	}{jsonVersion, r})
}
