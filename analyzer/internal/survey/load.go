package survey

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// An Unloadable is a fault for which some Helm refuses the chart, whatever the input.
type Unloadable struct {
	At            source.Span
	Message, Help string
	// Since is the first major of Helm that does.
	Since int
}

// FirstFault returns where one Helm stops before it runs any template.
func (s *Survey) FirstFault(h kube.Helm) (at source.Span, found bool) {
	for _, fault := range s.Unloadable {
		if h.Major >= fault.Since {
			return fault.At, true
		}
	}
	if s.Unparsed != nil {
		return s.Unparsed[0].At, true
	}
	if s.Unknown != nil {
		return s.Unknown[0].Span(), true
	}
	return at, false
}

func (s *Survey) checkManifest(c *chart.Chart) {
	if version := c.Metadata["APIVersion"]; version != "v1" && version != "v2" {
		s.Unloadable = append(s.Unloadable, Unloadable{
			chart.KeyLine(c.Manifest, "apiVersion"), fmt.Sprintf("Helm 4 refuses a chart whose apiVersion is %q", version), "write v2; this is the version of the chart's format", 4,
		})
	}
}

func (s *Survey) checkSchema(file *source.File) {
	if file == nil || json.Valid([]byte(file.Text)) {
		return
	}
	fault := Unloadable{At: file.Line(1), Message: "the schema is empty, so Helm refuses all values", Help: "write {} or remove the file"}
	if err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(file.Text), new(any))); ok && strings.TrimSpace(file.Text) != "" {
		line, _ := file.Position(max(int(err.Offset)-1, 0))
		fault = Unloadable{At: file.Line(line).Trimmed(), Message: "the schema is not JSON, so Helm refuses all values: " + err.Error()}
	}
	s.Unloadable = append(s.Unloadable, fault)
}
