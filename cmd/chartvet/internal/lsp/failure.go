package lsp

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/terminal"
)

// failure shows why a unit was not analysed, since an empty list would read as a clean chart.
func (s *snapshot) failure(err error, plain bool) map[string][]diagnostic {
	messages, fallback := strings.Split(err.Error(), "\n"), s.root
	if !plain {
		fallback += "/" + chart.ManifestName
	}
	if strings.Contains(messages[0], "internal error in chartvet") {
		s.client.notify("window/logMessage", object{"type": messageError, "message": err.Error()})
		messages = messages[:1]
	}
	all := map[string][]diagnostic{}
	for i, message := range messages {
		name, line, rest := s.blame(message)
		d := s.document(name)
		if d == nil && i == 0 {
			d, line, rest = s.document(fallback), 1, strings.Join(messages, " ")
		}
		if d != nil {
			text := d.file.Line(line)
			all[d.file.Path] = append(all[d.file.Path], diagnostic{
				Range: d.between(text.Start, text.End), Severity: severityError, Source: sourceName,
				Message: "not analysed: " + terminal.Safe(strings.TrimPrefix(rest, s.root+": ")),
			})
		}
	}
	return all
}

// blame finds the file and the line in an error, which the parser and the configuration give only as text.
func (s *snapshot) blame(message string) (name string, line int, rest string) {
	if m := regexp.MustCompile(`^(.+?):(\d+): (.*)`).FindStringSubmatch(message); m != nil {
		line, _ = strconv.Atoi(m[2])
		return absolute(m[1]), line, m[3]
	}
	return "", 0, message
}
