package parser

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/yamlerror"
)

// yamlSize must pass before Helm decodes a file.
func yamlSize(name string, data []byte) (bounded.Size, error) {
	size, err := bounded.YAMLSize(data, maxYAMLSize)
	switch {
	case err == nil:
		return size, nil
	case strings.HasPrefix(err.Error(), "yaml: "):
		return 0, cmp.Or(yamlerror.Find(name, data), err)
	}
	return 0, fmt.Errorf("%s: %w", name, err)
}

// yamlFault says why Helm refuses a file. Helm's own words name Go types, and count lines from the last "---".
func yamlFault(name string, data []byte, helmSays string) error {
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
