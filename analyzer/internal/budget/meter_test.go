package budget_test

import (
	"testing"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

func TestWithinChargesTheOuterBudget(t *testing.T) {
	meter := budget.NewMeter()
	finished := meter.Within(100, func() {
		if !meter.Within(10, func() { meter.Spend(10) }) {
			t.Error("work that fits exactly did not finish")
		}
		if meter.Within(10, func() { meter.Spend(11) }) {
			t.Error("work over the budget finished")
		}
		meter.Spend(79)
	})
	if !finished {
		t.Error("an inner overrun ended the outer work")
	}
	if meter.Within(10, func() { meter.Within(10, func() { meter.Spend(10) }); meter.Spend(1) }) {
		t.Error("the inner work was free")
	}
}

func TestWithinLetsOtherPanicsThrough(t *testing.T) {
	defer func() {
		if got := recover(); got != "bug" {
			t.Errorf("recovered %v", got)
		}
	}()
	budget.NewMeter().Within(10, func() { panic("bug") })
}

func TestApartSparesTheOuterBudget(t *testing.T) {
	meter := budget.NewMeter()
	if !meter.Within(10, func() { meter.Apart(100, func() { meter.Spend(100) }); meter.Spend(10) }) || meter.Spent() != 110 {
		t.Errorf("the outer work was cut short, or not all of %d steps were counted", meter.Spent())
	}
}

func TestTryRecordsWhatItGivesUp(t *testing.T) {
	meter := budget.NewMeter()
	for _, work := range []int{10, 11, 12} {
		meter.Try(budget.Search, 10, func() { meter.Spend(work) })
	}
	if len(meter.Abandoned) != 1 || meter.Abandoned[budget.Search] != 2 {
		t.Errorf("the ledger holds %v", meter.Abandoned)
	}
}
