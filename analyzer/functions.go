package analyzer

import (
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/funcs"
)

// A Function is one that a chart's templates can call.
type Function struct {
	Name      string
	Signature string // as Go writes it
}

// Functions returns Go's, Sprig's and Helm's functions, by name.
func Functions() []Function {
	var all []Function
	for _, name := range funcs.Names() {
		all = append(all, Function{name, strings.ReplaceAll(funcs.Lookup(name).Signature.String(), "interface {}", "any")})
	}
	return all
}
