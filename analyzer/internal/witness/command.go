package witness

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Flag gives one value on Helm's command line.
type Flag struct {
	Name  string // --set, --set-string or --set-json
	Path  string
	Value string
}

func (f Flag) String() string { return f.Path + "=" + f.Value }

// Flags spells values as flags that give each the same type.
func Flags(values map[string]any) (all []Flag) {
	var walk func(path string, v any)
	walk = func(path string, v any) {
		if table, ok := v.(map[string]any); ok && (len(table) > 0 || path == "") {
			for _, key := range slices.Sorted(maps.Keys(table)) {
				walk(join(path, key), table[key])
			}
			return
		}
		if text, isText := v.(string); value.KindOf(v)&(value.Bool|value.Int) != 0 || isText && plainText.MatchString(text) {
			name := "--set"
			if typedBySet.MatchString(text) {
				name = "--set-string"
			}
			all = append(all, Flag{name, path, fmt.Sprint(v)})
			return
		}
		data, _ := json.Marshal(v) // values always have a JSON form
		all = append(all, Flag{"--set-json", path, string(data)})
		all = append(all, Integers(path, v)...)
	}
	walk("", values)
	return all
}

// Integers returns the flags that make int64s of the numbers below a path that are such.
func Integers(path string, v any) (all []Flag) {
	switch v := v.(type) {
	case int64:
		return []Flag{{"--set", path, strconv.FormatInt(v, 10)}}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			all = append(all, Integers(join(path, key), v[key])...)
		}
	case []any:
		for i, item := range v {
			all = append(all, Integers(path+"["+strconv.Itoa(i)+"]", item)...)
		}
	}
	return all
}

var (
	plainText  = regexp.MustCompile(`^[\w/][\w./:@-]*$`)
	typedBySet = regexp.MustCompile(`(?i)^(true|false|null|\d+)$`)
	keyEscaper = strings.NewReplacer(`\`, `\\`, ".", `\.`, ",", `\,`, "=", `\=`, "[", `\[`)
)

func join(path, key string) string {
	if path == "" {
		return keyEscaper.Replace(key)
	}
	return path + "." + keyEscaper.Replace(key)
}
