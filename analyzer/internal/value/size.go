package value

import (
	"reflect"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

// An address identifies a plain list or map for as long as something keeps that alive.
type address struct {
	pointer uintptr
	length  int
}

type measured struct {
	value any
	size  int
}

// SizeOf counts the parts of a plain value as if none were shared.
func (s *Space) SizeOf(v any) int {
	const worthKeeping = 32
	switch v := v.(type) {
	case string:
		return 1 + len(v)/budget.BytesPerStep
	case []string:
		return 1 + len(v)
	case []int:
		return 1 + len(v)
	case []any, map[string]any:
	default:
		return 1
	}
	r := reflect.ValueOf(v)
	at := address{r.Pointer(), r.Len()}
	if known, ok := s.sizes[at]; ok {
		return known.size
	}
	size := 1
	list, _ := v.([]any)
	for _, item := range list {
		size += s.SizeOf(item)
	}
	table, _ := v.(map[string]any)
	for key, item := range table {
		size += len(key)/budget.BytesPerStep + s.SizeOf(item)
	}
	if size >= worthKeeping {
		s.sizes[at] = measured{v, size}
	}
	return size
}

// Bounded returns a value that has just been built. If it is plain and too large, that ends the current piece of work.
func (s *Space) Bounded(v Value) Value {
	if s.SizeOf(v) > budget.Parts {
		panic(budget.Exceeded{})
	}
	return v
}

// apply runs a function on plain arguments, and pays for it before and after.
func (s *Space) apply(op *Op, args []any) (any, error) {
	cost := 0
	if op.Cost != nil {
		cost = int(min(op.Cost(args), budget.Function+1))
	} else {
		for _, arg := range args {
			cost += s.SizeOf(arg) / 2
		}
	}
	if cost > budget.Function {
		return nil, ErrUnknown
	}
	if s.Spend(cost); op.Slow || op.Compiles {
		return s.runRemembered(op, args)
	}
	result, err := op.Run(args)
	if op.Cost == nil || KindOf(result) != Map {
		s.Spend(s.SizeOf(result) / 2)
	}
	if textLength(result) > budget.Text {
		return nil, ErrUnknown
	}
	return result, err
}

// Shallow is the Cost of a function that does not look inside its arguments.
func Shallow([]any) float64 { return 0 }

func textLength(v any) int {
	text, _ := v.(string)
	return len(text)
}

// ShareResults lets a space use what slow functions have given in another. The two must not run at the same time.
func (s *Space) ShareResults(other *Space) { s.slow = other.slow }

// runRemembered keeps its results, since most assignments agree on most arguments.
func (s *Space) runRemembered(op *Op, args []any) (any, error) {
	key := Hash(&Term{Op: op, Args: args})
	r, known := s.slow[key]
	if !known {
		s.spendOnBulk(textLength(args[0]) + 8*s.SizeOf(args[0]))
		r.value, r.err = op.Run(args)
		if s.slow[key] = r; op.Slow {
			s.spendOnBulk(textLength(r.value))
		} else {
			s.Spend(s.SizeOf(r.value))
		}
	}
	return r.value, r.err
}

// spendOnBulk keeps the first few megabytes of large data, such as a chart's CRDs, out of the budgets.
// Helm does that work too, and it is no sign that evaluation is blowing up.
func (s *Space) spendOnBulk(work int) {
	if work < budget.Bulky || s.bulk+work > budget.Bulk {
		s.Spend(work)
		return
	}
	s.bulk += work
	s.Count(work)
}
