package given

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/helmyaml"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/written"
)

// A Layer is one source of values. It does not change, so stacks may share it.
type Layer struct {
	values    map[string]any // what it gives on its own
	documents []written.Value
	file      string // set if Helm can be given the layer as this file
	unknown   [][]string
	// placeholder matches the keys and values of documents that are left out of values. It may be nil.
	placeholder *regexp.Regexp
	// filled is values with a stand-in for each unknown one that is certainly set. It is nil if there is none.
	filled map[string]any

	flag     Flag
	argument string
	// key and value say where a release spells the argument. They are absent on the command line.
	key, value written.Value
}

// A Flag is one of Helm's ways to give a value in an argument.
type Flag string

// The flags.
const (
	Set       Flag = "--set"
	SetString Flag = "--set-string"
	SetJSON   Flag = "--set-json"
)

// ReadFile reads a values file, which may be a pipe.
func ReadFile(name string) (*Layer, error) {
	if err := checkout.CheckLinks(name); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	data, err := bounded.ReadStream(name, helmyaml.MaxSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return File(name, data)
}

// File returns the layer of a values file with some content.
func File(name string, data []byte) (*Layer, error) {
	values, err := helmyaml.Values(name, data)
	if err != nil {
		return nil, err
	}
	documents, _ := written.Documents(&source.File{Path: name, Text: source.Decode(data)}) // Helm took it, so at worst a key has no place
	return &Layer{values: values, documents: documents, file: name}, nil
}

// Inline returns the layer of a mapping in a larger document, or of a string that holds YAML.
func Inline(v written.Value) (*Layer, error) {
	at := v.KeySpan()
	name := fmt.Sprintf("%s:%d: %s", at.File.Path, at.Line(), v.Name)
	if v.Is(yaml.ScalarNode) {
		values, err := helmyaml.Values(name, []byte(v.Text()))
		if err != nil {
			return nil, err
		}
		documents, _ := v.Embedded() // as in File
		return &Layer{values: values, documents: documents}, nil
	}
	data, err := v.YAML()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	values, err := helmyaml.Values(name, data)
	return &Layer{values: values, documents: []written.Value{v}}, err
}

// Argument returns the layer of a flag on the command line.
func Argument(flag Flag, text string) (*Layer, error) {
	return Parameter(flag, text, written.Value{}, written.Value{})
}

// Parameter returns the layer of an argument that a release spells with a key and a value.
func Parameter(flag Flag, text string, key, value written.Value) (l *Layer, err error) {
	l = &Layer{flag: flag, argument: text, key: key, value: value}
	l.values, err = l.over(map[string]any{})
	return l, err
}

// Unknowable returns a layer that may set anything at or below some paths. The empty path stands for all values.
func Unknowable(paths ...[]string) *Layer { return &Layer{unknown: paths} }

// over merges the layer into values, which it may alter.
func (l *Layer) over(values map[string]any) (_ map[string]any, err error) {
	switch {
	case l.flag == "":
		return loader.MergeMaps(values, mapLeaves(nil, l.values, unchanged).(map[string]any)), nil // a copy, as an argument writes in place
	case l.flag == Set:
		err = strvals.ParseInto(l.argument, values)
	case l.flag == SetString:
		err = strvals.ParseIntoString(l.argument, values)
	case strings.HasPrefix(strings.TrimSpace(l.argument), "{"):
		var object map[string]any
		err = json.Unmarshal([]byte(l.argument), &object)
		values = loader.MergeMaps(values, object)
	default:
		err = strvals.ParseJSON(l.argument, values)
	}
	if at := l.key.Span(); err != nil && at.File != nil {
		return nil, fmt.Errorf("%s:%d: Helm cannot set %s", at.File.Path, at.Line(), l.key.Text())
	} else if key := l.argument[:max(0, strings.IndexAny(l.argument, "=:"))]; err != nil && secretWord.MatchString(l.argument) {
		return nil, fmt.Errorf("%s %s=%s: Helm cannot read it; write a comma in a value as \\,", l.flag, key, Mask) // Helm's words quote the value
	} else if err != nil {
		return nil, fmt.Errorf("%s %s: %w", l.flag, l.argument, err)
	}
	return values, nil
}
