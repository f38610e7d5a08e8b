// Package near guesses which name was meant.
package near

import (
	"strings"

	"github.com/agext/levenshtein"
)

// Name returns the candidate that a name is most likely a slip for, or "".
func Name(name string, candidates []string) (best string) {
	limit := min(1+len(name)/6, 3)
	if len(name) > 3 {
		limit = max(limit, 2) // two letters swapped
	}
	for _, candidate := range candidates {
		if distance := levenshtein.Distance(name, candidate, nil); distance > 0 && distance <= limit {
			best, limit = candidate, distance-1
		}
	}
	return best
}

// Words returns the words of a name in camel case or with separators, in lower case. The s of "extraIPs" starts none.
func Words(name string) []string {
	is := func(i int, first, last byte) bool {
		return i >= 0 && i < len(name) && first <= name[i] && name[i] <= last
	}
	spaced := make([]byte, 0, 2*len(name))
	for i := range len(name) {
		switch {
		case is(i, 'a', 'z'), is(i, '0', '9'):
			spaced = append(spaced, name[i])
		case !is(i, 'A', 'Z'):
			spaced = append(spaced, ' ')
		case is(i-1, 'A', 'Z') && (!is(i+1, 'a', 'z') || !is(i+2, 'a', 'z')):
			spaced = append(spaced, name[i]-'A'+'a')
		default:
			spaced = append(spaced, ' ', name[i]-'A'+'a')
		}
	}
	return strings.Fields(string(spaced))
}

// IsInnerSlip is IsSlip for long names that start and end alike. Others are most often different words.
func IsInnerSlip(a, b string) bool {
	const long = 6
	return min(len(a), len(b)) >= long && a[0] == b[0] && a[len(a)-1] == b[len(b)-1] && IsSlip(a, b)
}

// IsSlip reports whether two names differ by two neighbours swapped, or by one letter more. A plural or a number makes another name.
func IsSlip(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(b) < 4 || a == b || a+"s" == b || strings.ContainsAny(a+b, "0123456789") {
		return false
	}
	i := 0
	for i < len(a) && a[i] == b[i] {
		i++
	}
	if len(a) == len(b) {
		return i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
	}
	return a[i:] == b[i+1:]
}
