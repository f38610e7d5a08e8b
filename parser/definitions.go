package parser

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/yamlerror"
)

// ReadDefinitions returns the texts with CustomResourceDefinitions at some paths: files, or folders with YAML and JSON files below them.
// It serves the analyzer.
func ReadDefinitions(paths []string) (texts []string, err error) {
	room := maxChartSize
	for _, root := range paths {
		before := len(texts)
		if err := checkout.CheckLinks(root); err != nil {
			return nil, fmt.Errorf("%s: %w", root, err)
		}
		resolved := checkout.Resolve(root)
		err := filepath.WalkDir(resolved, func(path string, entry fs.DirEntry, err error) error {
			isYAML := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
			if err != nil || !entry.Type().IsRegular() || !isYAML && path != resolved {
				return bounded.Cause(err)
			}
			data, err := bounded.ReadFile(path, room)
			if text := source.Decode(data); err == nil && strings.Contains(text, "CustomResourceDefinition") {
				room, texts = room-bounded.Size(len(data)), append(texts, text)
				err = checkDocuments(relative(path), text)
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", root, err)
		}
		if len(texts) == before {
			return nil, fmt.Errorf("%s: it holds no CustomResourceDefinition", root)
		}
	}
	return texts, nil
}

// checkDocuments returns why a text is not YAML. A definition that does not parse would otherwise pass for none.
func checkDocuments(name, text string) error {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		if err := decoder.Decode(new(yaml.Node)); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return yamlerror.Find(name, []byte(text))
		}
	}
}
