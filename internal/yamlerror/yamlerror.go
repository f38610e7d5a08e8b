// Package yamlerror says why a YAML file does not parse, in terms of how it was typed or saved.
package yamlerror

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/internal/source"
)

// Find returns the first syntax error of a file as "name:line: cause", or nil if it has none.
func Find(name string, data []byte) error {
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		if err := decoder.Decode(new(yaml.Node)); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return explain(&source.File{Path: name, Text: source.Decode(data)}, err)
		}
	}
}

func explain(file *source.File, err error) error {
	m := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`).FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(m[1])
	hint := ""
	switch text := file.Line(line).Text(); {
	case strings.Contains(m[2], "UTF-8"), strings.Contains(m[2], "control characters") && strings.Contains(file.Text, "\x00"):
		hint = "; save the file as UTF-8"
		line = slices.IndexFunc(strings.Split(file.Text, "\n"), func(l string) bool { return !utf8.ValidString(l) }) + 1
	case regexp.MustCompile(`[-:,\[]\s*[>*]\S`).MatchString(text):
		hint = "; put quotes around a value that starts with > or *"
	case strings.Contains(file.Text, ":\u00a0"):
		hint = "; a no-break space follows the colon"
		line, _ = file.Position(strings.Index(file.Text, ":\u00a0"))
	case startsWithTab(text):
		hint = "; indent with spaces, not tabs"
	case strings.Contains(m[2], "tab character") && startsWithTab(file.Line(line+1).Text()):
		hint, line = "; indent with spaces, not tabs", line+1
	}
	return fmt.Errorf("%s:%d: not valid YAML: %s%s", file.Path, max(line, 1), m[2], hint)
}

func startsWithTab(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), "\t") }
