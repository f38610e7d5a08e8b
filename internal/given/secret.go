package given

import (
	"fmt"
	"regexp"
	"strings"
)

// Mask stands in a report for a secret. Helm takes it as a plain string.
const Mask = "REDACTED"

var (
	secretWord = regexp.MustCompile(`(?i)passw(or)?d|passphrase|secret|token|credential|(api|access|private|license|encryption|signing|master|tls)[-_.]?key|(^|[-_.])(pass|pwd|dsn)$|(?-i:[a-z](Pass|Pwd|Dsn))$`)
	// A key that says where a secret is kept holds none.
	secretReference = regexp.MustCompile(`(?i)^existing|pullsecrets?$|secret(name|ref|keyref|keys)$`)
)

func looksSecret(key string) bool {
	return secretWord.MatchString(key) && !secretReference.MatchString(key)
}

// isSecret reports whether a path lies under a key that looks secret, or is the value of an entry with such a name, as in env.
func isSecret(values map[string]any, path []string) bool {
	if len(path) > 0 && path[len(path)-1] == "secretName" { // as in a volume
		return false
	}
	for i, key := range path {
		if looksSecret(key) {
			return true
		}
		if key == "value" {
			name, _ := at(values, below(path[:i], "name"))
			if text, ok := name.(string); ok && looksSecret(text) {
				return true
			}
		}
	}
	return false
}

// secretText returns a scalar as Helm prints it, or "" if it is no secret. A switch is none, wherever it lies.
func secretText(values map[string]any, path []string, leaf any) string {
	if _, isSwitch := leaf.(bool); isSwitch || leaf == nil || !isSecret(values, path) {
		return ""
	}
	return fmt.Sprint(leaf)
}

// maskedArgument cuts the argument short if it holds a secret, whose escapes could keep it from being recognised.
func (l *Layer) maskedArgument() string {
	holdsSecret := false
	mapLeaves(nil, l.values, func(path []string, leaf any) any {
		holdsSecret = holdsSecret || secretText(l.values, path, leaf) != ""
		return nil
	})
	if end := strings.IndexAny(l.argument, "=:"); holdsSecret && end >= 0 {
		return l.argument[:end+1] + Mask
	}
	return l.argument
}
