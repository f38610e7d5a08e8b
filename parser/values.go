package parser

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/checkout"
)

// Values holds Helm's flags for giving values.
type Values struct {
	Files     []string
	Set       []string
	SetString []string
	SetJSON   []string
}

// Merge reads the flags into one tree, with Helm's precedence.
func (v Values) Merge() (map[string]any, error) {
	merged := map[string]any{}
	for _, name := range v.Files {
		values, err := readValues(name)
		if err != nil {
			return nil, err
		}
		merged = loader.MergeMaps(merged, values)
	}
	for _, text := range v.SetJSON {
		var err error
		if strings.HasPrefix(strings.TrimSpace(text), "{") {
			var values map[string]any
			err = json.Unmarshal([]byte(text), &values)
			merged = loader.MergeMaps(merged, values)
		} else {
			err = strvals.ParseJSON(text, merged)
		}
		if err != nil {
			return nil, fmt.Errorf("--set-json %s: %w", text, err)
		}
	}
	for _, text := range v.Set {
		if err := strvals.ParseInto(text, merged); err != nil {
			return nil, fmt.Errorf("--set %s: %w", text, err)
		}
	}
	for _, text := range v.SetString {
		if err := strvals.ParseIntoString(text, merged); err != nil {
			return nil, fmt.Errorf("--set-string %s: %w", text, err)
		}
	}
	return merged, nil
}

func readValues(name string) (map[string]any, error) {
	if err := checkout.CheckLinks(name); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	data, err := bounded.ReadStream(name, maxYAMLSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if _, err := yamlSize(name, data); err != nil {
		return nil, err
	}
	values, err := loader.LoadValues(bytes.NewReader(data))
	if err != nil {
		return nil, yamlFault(name, data, err.Error())
	}
	switch count, err := bounded.Entries(values); {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case count > maxValues:
		return nil, fmt.Errorf("%s: more than the limit of %d values", name, maxValues)
	}
	return values, nil
}
