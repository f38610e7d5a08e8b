package eval

import "github.com/chartvet/chartvet/analyzer/internal/value"

// handToForeign notes that a function whose code is not known gets some arguments, and so may change what they refer to.
func (s *state) handToForeign(args []value.Value) {
	for _, arg := range args {
		if s.Kinds(arg)&(value.Slice|value.Map|value.Other) != 0 {
			s.handOn(arg)
		}
	}
}
