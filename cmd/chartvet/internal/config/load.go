package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/checkout"
)

const (
	// formatVersion is also assumed for a file that names none.
	formatVersion = "1"
	maxSize       = 256 * bounded.KiB
	// maxAlternatives bounds matching, which tries every combination of a pattern's {a,b} groups.
	maxAlternatives = 1000
)

// Load reads a configuration file. Its error has one line for each mistake.
func Load(file string) (*Config, error) {
	if err := checkout.CheckLinks(file); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	data, err := bounded.ReadStream(file, maxSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return parse(file, data)
}

func parse(file string, data []byte) (*Config, error) {
	r, c := &reader{file: file}, &Config{dir: filepath.Dir(absolute(file)), layers: make([]layer, 1)}
	if root := r.document(data); root != nil && r.knowsVersion(root) {
		var base layer
		r.mapping(root, "the file", "key", r.fileFields(c, &base))
		c.layers[0] = base
	}
	if r.errs != nil {
		return nil, errors.Join(r.errs...)
	}
	return c, nil
}

// knowsVersion comes first, since the keys of a later format would only give misleading errors.
func (r *reader) knowsVersion(root *yaml.Node) bool {
	for pair := range slices.Chunk(root.Content, 2) {
		if root.Kind == yaml.MappingNode && pair[0].Value == "version" && pair[1].Value != formatVersion {
			r.failf(pair[1].Line, "format version %q is unknown: this chartvet reads version %s", pair[1].Value, formatVersion)
		}
	}
	return r.errs == nil
}

func (r *reader) fileFields(c *Config, base *layer) fields {
	known := r.layerFields(base)
	known["version"] = func(*yaml.Node) {}
	known["exclude"] = func(n *yaml.Node) { c.exclude = r.scalars(n, "exclude", checkPattern) }
	known["baseline"] = func(n *yaml.Node) { c.baseline = r.scalar(n, "baseline", r.checkBaseline) }
	known["failOn"] = func(n *yaml.Node) { c.failOn = r.scalar(n, "failOn", oneOf("error", "warning", "note", "never")) }
	known["charts"] = func(n *yaml.Node) { c.charts = r.scalars(n, "charts", r.checkChartsFolder) }
	known["environments"] = func(n *yaml.Node) { c.environments = r.environments(n) }
	known["overrides"] = func(n *yaml.Node) {
		for _, item := range r.list(n, "overrides") {
			var l layer
			before := len(r.errs)
			if r.mapping(item, "an override", "key", r.overrideFields(&l)); l.paths == nil && len(r.errs) == before {
				r.failf(item.Line, "an override needs paths")
			}
			c.layers = append(c.layers, l)
		}
	}
	return known
}

func (r *reader) overrideFields(l *layer) fields {
	known := r.layerFields(l)
	known["paths"] = func(n *yaml.Node) { l.paths = r.scalars(n, "paths", checkPattern) }
	return known
}

func (r *reader) layerFields(l *layer) fields {
	return fields{
		"kubeVersion": func(n *yaml.Node) { l.kubeVersion = new(r.scalar(n, "kubeVersion", checkKubeVersion)) },
		"helmVersion": func(n *yaml.Node) { l.helmVersion = new(r.scalar(n, "helmVersion", checkHelmVersion)) },
		"exact":       func(n *yaml.Node) { l.exact = new(r.scalar(n, "exact", oneOf("true", "false")) == "true") },
		"values":      func(n *yaml.Node) { l.values = r.scalars(n, "values", r.checkValuesFile) },
		"apiVersions": func(n *yaml.Node) { l.apiVersions = r.scalars(n, "apiVersions", checkAPIName) },
		"crds": func(n *yaml.Node) {
			l.crds = r.scalars(n, "crds", func(name string) (string, error) { return r.locate(name, "--crds") })
		},
		"customAPIs": func(n *yaml.Node) { l.customAPIs = r.customAPIs(n) },
		"rules":      func(n *yaml.Node) { l.rules = r.severities(n) },
		"functions":  func(n *yaml.Node) { l.functions = append([]string{}, r.scalars(n, "functions", checkFunctionName)...) },
	}
}

func (r *reader) severities(n *yaml.Node) map[string]analyzer.Severity {
	severities, known := map[string]analyzer.Severity{}, fields{}
	for _, rule := range analyzer.Rules() {
		known[rule.Name] = func(n *yaml.Node) {
			severities[rule.Name] = analyzer.Severity(r.scalar(n, rule.Name, oneOf("error", "warning", "note", string(off))))
		}
	}
	r.mapping(n, "rules", "rule", known)
	return severities
}

func checkKubeVersion(text string) (string, error) {
	return text, checkOptions(analyzer.Options{KubeVersion: text})
}

func checkHelmVersion(text string) (string, error) {
	return text, checkOptions(analyzer.Options{HelmVersion: text})
}

// checkOptions returns the analyzer's objection without the name of the flag.
func checkOptions(o analyzer.Options) error {
	_, err := analyzer.New(o)
	return cmp.Or(errors.Unwrap(err), err)
}

func (r *reader) checkValuesFile(name string) (string, error) {
	name, err := r.locate(name, "--values")
	if err != nil {
		return "", err
	}
	return name, checkRegular(name)
}

// checkBaseline lets the file be missing, or the run that is to write it could not start.
func (r *reader) checkBaseline(name string) (string, error) {
	if name == "" {
		return "", errors.New("it is empty")
	}
	name, err := r.locate(name, "--baseline")
	if err == nil {
		err = checkRegular(name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return name, err
}

// locate returns a file's path from the working directory, as the command of a witness needs it. flag can name any file.
func (r *reader) locate(name, flag string) (string, error) {
	if !filepath.IsAbs(name) {
		name = filepath.ToSlash(filepath.Join(filepath.Dir(r.file), name))
	}
	boundary, ok := checkout.Repository(r.file)
	if !ok && filepath.IsLocal(r.file) {
		boundary = checkout.Folder(".")
	} else if !ok {
		boundary = checkout.Folder(filepath.Dir(r.file))
	}
	if err := boundary.Check(name); err != nil {
		return "", fmt.Errorf("%s: %w; give it with %s", name, err, flag)
	}
	return name, nil
}

func checkRegular(name string) error {
	switch info, err := os.Stat(name); {
	case err != nil:
		return fmt.Errorf("%s: %w", name, bounded.Cause(err))
	case info.IsDir():
		return fmt.Errorf("%s is a folder", name)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s: %w", name, bounded.ErrIrregular)
	}
	return nil
}

func checkPattern(pattern string) (string, error) {
	switch {
	case pattern == "":
		return "", errors.New("it is empty")
	case strings.HasPrefix(pattern, "!"):
		return "", fmt.Errorf("%q: a pattern cannot be negated", pattern)
	case strings.Contains(pattern, `\`):
		return "", fmt.Errorf("%q: write / between folders, on Windows too", pattern)
	case !doublestar.ValidatePattern(pattern):
		return "", fmt.Errorf("%q has an unclosed [ or {", pattern)
	case alternatives(pattern) > maxAlternatives:
		return "", fmt.Errorf("%q has more than the limit of %d combinations of {…}; split it", pattern, maxAlternatives)
	}
	// A leading slash means the file's folder, as in .gitignore.
	if pattern = path.Clean("./" + pattern); pattern == "." {
		return "**", nil
	}
	return pattern, nil
}

// alternatives is exact for groups that do not nest, and otherwise too high.
func alternatives(pattern string) int {
	count := 1
	for _, group := range strings.Split(pattern, "{")[1:] {
		count = min(count*(1+strings.Count(group, ",")), maxAlternatives+1)
	}
	return count
}
