package source

import (
	"fmt"
	"strings"
	"unicode"
)

const (
	// maxNesting bounds the recursion of Go's parser, and of all that walks its trees.
	maxNesting = 1000
	// maxVariables bounds the search that Go's parser makes at each use of a variable.
	maxVariables = 1000
)

// A level is how deep a place in a template lies, and how many variables are set there.
type level struct{ depth, variables int }

// checkNesting runs before Go's parser, which cannot recover from a full stack.
// It need agree with that parser only up to the first syntax error.
func checkNesting(file *File) *SyntaxError {
	var at level
	var outer []level
	for _, action := range file.Actions() {
		code := strings.TrimPrefix(action.Text()[len("{{"):], "-")
		if strings.HasPrefix(strings.TrimLeft(code, space), "/*") {
			continue
		}
		switch word, rest := firstWord(code); word {
		case "if", "with", "range", "define", "block":
			outer = append(outer, at)
			at.depth++
		case "else":
			if next, _ := firstWord(rest); next != "" { // "else if" is an if within an else
				at.depth++
			}
		case "end":
			if last := len(outer) - 1; last >= 0 {
				at, outer = outer[last], outer[:last]
			}
		}
		inner := measure(code)
		switch at.variables += inner.variables; {
		case at.depth+inner.depth > maxNesting:
			return &SyntaxError{At: action, Message: fmt.Sprintf("nested deeper than the limit of %d levels", maxNesting), PastLimit: true}
		case at.variables > maxVariables:
			return &SyntaxError{At: action, Message: fmt.Sprintf("more than the limit of %d variables are set in one scope", maxVariables), PastLimit: true}
		}
	}
	return nil
}

func firstWord(code string) (word, rest string) {
	code = strings.TrimLeft(code, space)
	rest = strings.TrimLeftFunc(code, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	return code[:len(code)-len(rest)], rest
}

// measure takes each parenthesis, each stage of a pipeline and each field of a chain for a level.
func measure(code string) (most level) {
	var depth, fields int
	var outer []int
	for i := 0; i < len(code) && most.depth <= maxNesting; i++ {
		switch code[i] {
		case '"', '\'', '`':
			i = closingQuote(code, i)
		case '(':
			outer = append(outer, depth)
			depth++
		case ')':
			if last := len(outer) - 1; last >= 0 {
				depth, outer = outer[last], outer[:last]
			}
		case '|':
			depth, fields = depth+1, 0
		case '.':
			fields++
		case ' ', '\t', '\r', '\n':
			fields = 0
		case '=':
			most.variables++
		}
		most.depth = max(most.depth, depth+fields)
	}
	return most
}
