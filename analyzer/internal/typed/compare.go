package typed

import (
	"errors"
	"fmt"
	"go/types"
	"reflect"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// CheckComparison says why one alternative of a value cannot be compared with one of another.
func CheckComparison(left, right value.Value, ordered bool) error {
	a, b := Of(left), Of(right)
	if ordered && (left == nil || right == nil) {
		return errors.New("cannot order nil")
	}
	for _, t := range []Type{a, b} {
		if ordered && t.kind()&(value.Number|value.String) == 0 {
			return fmt.Errorf("cannot order values of type %s", t)
		}
	}
	switch kind := a.kind(); {
	case kind == value.AnyKind || b.kind() == value.AnyKind:
		return nil
	case kind != b.kind(), reflect.TypeOf(a.Go.Underlying()) != reflect.TypeOf(b.Go.Underlying()):
		return fmt.Errorf("cannot compare %s with %s", a, b)
	case !types.Comparable(b.Go):
		return fmt.Errorf("cannot compare values of type %s", b)
	}
	return nil
}
