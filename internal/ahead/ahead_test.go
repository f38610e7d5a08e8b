package ahead

import "testing"

func TestWorkStartsUnasked(t *testing.T) {
	started := make(chan bool)
	result := Start(func() int { started <- true; return 7 })
	if <-started; result() != 7 {
		t.Errorf("got %d", result())
	}
}

func TestPanicReachesWhoeverAsks(t *testing.T) {
	defer func() {
		if r := recover(); r != "on purpose" {
			t.Errorf("recovered %v", r)
		}
	}()
	Start(func() int { panic("on purpose") })()
}
