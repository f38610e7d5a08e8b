package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/atomicfile"
	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/source"
)

const (
	formatVersion = 1
	maxSize       = 32 * bounded.MiB
)

// Load reads a baseline. If there is no such file, the error is fs.ErrNotExist.
func Load(file string) (*Baseline, error) {
	if err := checkout.CheckLinks(file); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	data, err := bounded.ReadStream(file, maxSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	data = []byte(source.Decode(data))
	b := New(file)
	var offset int
	if b.entries, offset, err = decode(data); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", file, 1+bytes.Count(data[:min(max(offset, 0), len(data))], []byte("\n")), err)
	}
	return b, nil
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("not a valid baseline: %s; restore the file, or delete it and run --write-baseline", fmt.Sprintf(format, args...))
}

// decode returns the offset of the mistake with any error.
func decode(data []byte) (entries []entry, offset int, err error) {
	var head struct {
		Version  int             `json:"version"`
		Accepted json.RawMessage `json:"accepted"`
	}
	err = json.Unmarshal(data, &head)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	var raw []json.RawMessage
	switch conflict := bytes.Index(data, []byte("\n<<<<<<<")); {
	case conflict >= 0:
		return nil, conflict + 1, damaged("it has an unresolved merge conflict")
	case isSyntax:
		return nil, int(syntax.Offset) - 1, damaged("%v", err)
	case head.Version > formatVersion:
		return nil, bytes.Index(data, []byte(`"version"`)), fmt.Errorf("format version %d needs a newer chartvet: this one reads version %d", head.Version, formatVersion)
	case head.Version != formatVersion || json.Unmarshal(head.Accepted, &raw) != nil || raw == nil:
		return nil, 0, damaged(`it must be an object with "version": %d and an "accepted" list`, formatVersion)
	}
	for _, text := range raw {
		var e entry
		offset += bytes.Index(data[offset:], text)
		if json.Unmarshal(text, &e) != nil || e.File == "" || e.Rule == "" ||
			!slices.Contains([]analyzer.Severity{analyzer.Error, analyzer.Warning, analyzer.Note}, e.Severity) {
			return nil, offset, damaged("an entry needs a file, a rule, the severity error, warning or note, and only text in its fields")
		}
		entries, offset = append(entries, e), offset+len(text)
	}
	return entries, 0, nil
}

// Save replaces the file in one step, so that no reader and no crash can leave half of it.
func (b *Baseline) Save() error {
	if err := atomicfile.Replace(checkout.Resolve(b.file), b.encode()); err != nil {
		return fmt.Errorf("%s: %w", b.file, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}

// encode gives each entry one line, in an order that moving code does not change, so that diffs are small and merge well.
func (b *Baseline) encode() []byte {
	var lines []string
	for _, e := range b.entries {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(e) // it has only strings
		lines = append(lines, "\n    "+strings.TrimSpace(text.String()))
	}
	slices.Sort(lines)
	return fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"accepted\": [%s\n  ]\n}\n", formatVersion, strings.Join(lines, ","))
}
