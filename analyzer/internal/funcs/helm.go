package funcs

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// helmFuncs are the functions that Helm adds to sprig and does not export. Those with a nil body have a model.
var helmFuncs = map[string]any{
	"toYaml":        orElse(encodeYAML, func(error) string { return "" }),
	"mustToYaml":    encodeYAML,
	"toYamlPretty":  orElse(encodePrettyYAML, func(error) string { return "" }),
	"toJson":        orElse(encodeJSON, func(error) string { return "" }),
	"mustToJson":    encodeJSON,
	"toToml":        orElse(encodeTOML, error.Error),
	"mustToToml":    encodeTOML,
	"fromYaml":      mapDecoder(unmarshalYAML),
	"fromJson":      mapDecoder(json.Unmarshal),
	"fromToml":      mapDecoder(toml.Unmarshal),
	"fromYamlArray": listDecoder(unmarshalYAML),
	"fromJsonArray": listDecoder(json.Unmarshal),

	"include":       (func(string, any) string)(nil),
	"tpl":           (func(string, any) string)(nil),
	"required":      (func(string, any) any)(nil),
	"lookup":        func(_, _, _, _ string) map[string]any { return map[string]any{} },
	"getHostByName": func(string) string { return "" },

	"mustToDuration":       notModelled1[time.Duration],
	"durationRoundTo":      notModelled2[time.Duration],
	"durationTruncateTo":   notModelled2[time.Duration],
	"durationNanoseconds":  notModelled1[int64],
	"durationMicroseconds": notModelled1[int64],
	"durationMilliseconds": notModelled1[int64],
	"durationSeconds":      notModelled1[float64],
	"durationMinutes":      notModelled1[float64],
	"durationHours":        notModelled1[float64],
	"durationDays":         notModelled1[float64],
	"durationWeeks":        notModelled1[float64],
}

func notModelled1[T any](any) (none T, _ error)      { return none, value.ErrUnknown }
func notModelled2[T any](_, _ any) (none T, _ error) { return none, value.ErrUnknown }

func orElse(encode func(any) (string, error), fallback func(error) string) func(any) string {
	return func(v any) string {
		text, err := encode(v)
		if err != nil {
			return fallback(err)
		}
		return text
	}
}

func encodeYAML(v any) (string, error) {
	data, err := yaml.Marshal(v)
	return strings.TrimSuffix(string(data), "\n"), err
}

func encodePrettyYAML(v any) (string, error) {
	var b bytes.Buffer
	encoder := yamlv3.NewEncoder(&b)
	encoder.SetIndent(2)
	err := encoder.Encode(v)
	return strings.TrimSuffix(b.String(), "\n"), err
}

func encodeJSON(v any) (string, error) {
	data, err := json.Marshal(v)
	return string(data), err
}

func encodeTOML(v any) (string, error) {
	var b bytes.Buffer
	err := toml.NewEncoder(&b).Encode(v)
	return b.String(), err
}

func unmarshalYAML(data []byte, into any) error { return yaml.Unmarshal(data, into) }

func mapDecoder(unmarshal func([]byte, any) error) func(string) map[string]any {
	return func(text string) map[string]any {
		decoded := map[string]any{}
		if err := unmarshal([]byte(text), &decoded); err != nil {
			decoded["Error"] = err.Error()
		}
		return decoded
	}
}

func listDecoder(unmarshal func([]byte, any) error) func(string) []any {
	return func(text string) []any {
		decoded := []any{}
		if err := unmarshal([]byte(text), &decoded); err != nil {
			return []any{err.Error()}
		}
		return decoded
	}
}
