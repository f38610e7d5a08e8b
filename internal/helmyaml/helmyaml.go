// Package helmyaml decodes YAML as Helm does, within limits, and says why Helm refuses a file.
package helmyaml

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/yamlerror"
)

// The limits are listed in docs/limits.md.
const (
	MaxSize   = 4 * bounded.MiB
	MaxValues = 200_000
)

// Values decodes a values file.
func Values(name string, data []byte) (map[string]any, error) {
	if _, err := Size(name, data); err != nil {
		return nil, err
	}
	values, err := loader.LoadValues(bytes.NewReader(data))
	if err != nil {
		return nil, Fault(name, data, err.Error())
	}
	switch count, err := bounded.Entries(values); {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case count > MaxValues:
		return nil, fmt.Errorf("%s: more than the limit of %d values", name, MaxValues)
	}
	return values, nil
}

// Size must pass before Helm decodes a file.
func Size(name string, data []byte) (bounded.Size, error) {
	size, err := bounded.YAMLSize(data, MaxSize)
	switch {
	case err == nil:
		return size, nil
	case strings.HasPrefix(err.Error(), "yaml: "):
		return 0, cmp.Or(yamlerror.Find(name, data), err)
	}
	return 0, fmt.Errorf("%s: %w", name, err)
}

// Fault says why Helm refuses a file. Helm's own words name Go types, and count lines from the last "---".
func Fault(name string, data []byte, helmSays string) error {
	if err := yamlerror.Find(name, data); err != nil {
		return err
	}
	switch {
	case source.IsUTF16(data) && strings.Contains(helmSays, "yaml: "):
		return fmt.Errorf("%s:1: Helm 4 cannot read this file in UTF-16; save it as UTF-8", name)
	case strings.Contains(helmSays, "into Go value of type"):
		return fmt.Errorf("%s:1: it must be a mapping, with entries such as \"key: value\"", name)
	}
	for _, wrapper := range []string{"cannot unmarshal yaml document: ", "error converting YAML to JSON: ", "error unmarshaling JSON: ", "while decoding JSON: ", "json: ", "yaml: "} {
		helmSays = strings.TrimPrefix(helmSays, wrapper)
	}
	return fmt.Errorf("%s: Helm cannot load it: %s", name, helmSays)
}
