package value

import (
	"encoding/base64"
	"path"
	"reflect"
	"strings"

	"github.com/gobwas/glob"
	"sigs.k8s.io/yaml"
)

// Files is .Files. Helm does not export its own type; the methods are those that templates can call.
type Files map[string][]byte

var opFiles = &Op{Name: "Files", Kinds: Map, Type: reflect.TypeFor[Files](), Whole: true}

// AnyFiles returns a .Files that holds anything, for a proof: users add files to charts.
func (s *Space) AnyFiles() *Term { return s.Fresh(opFiles) }

func isFiles(v any) bool {
	_, ok := v.(Files)
	return ok
}

// GetBytes returns a file's content, which is empty if there is no such file.
func (f Files) GetBytes(name string) []byte {
	if f[name] == nil {
		return []byte{}
	}
	return f[name]
}

// Get is GetBytes as text.
func (f Files) Get(name string) string { return string(f[name]) }

// Glob returns the files whose names match. A bad pattern matches all.
func (f Files) Glob(pattern string) Files {
	matcher, err := glob.Compile(pattern, '/')
	matches := Files{}
	for name, data := range f {
		if err != nil || matcher.Match(name) {
			matches[name] = data
		}
	}
	return matches
}

// Lines returns a file's lines.
func (f Files) Lines(name string) []string {
	if len(f[name]) == 0 {
		return []string{}
	}
	return strings.Split(strings.TrimSuffix(f.Get(name), "\n"), "\n")
}

// AsConfig returns the files as the data of a ConfigMap.
func (f Files) AsConfig() string { return f.asYAML(func(data []byte) string { return string(data) }) }

// AsSecrets returns the files as the data of a Secret.
func (f Files) AsSecrets() string { return f.asYAML(base64.StdEncoding.EncodeToString) }

func (f Files) asYAML(encode func([]byte) string) string {
	byBase := map[string]string{}
	for _, name := range plainKeys(f) {
		byBase[path.Base(name)] = encode(f[name])
	}
	data, _ := yaml.Marshal(byBase) // strings always have a YAML form
	return strings.TrimSuffix(string(data), "\n")
}
