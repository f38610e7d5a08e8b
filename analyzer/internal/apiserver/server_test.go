//go:build integration

package apiserver

import (
	"errors"
	"strings"
	"testing"
)

func TestAPIServerStoresOnlyWhatIsCreated(t *testing.T) {
	s := Start(t, Newest)
	old := mustParse("{apiVersion: v1, kind: Secret, metadata: {name: a}, type: example.com/a}")[0]
	changed := old.with(Path{"type"}, "example.com/b")
	expect := func(want string, request func(Object) (Answer, error), o Object) {
		t.Helper()
		answer, err := request(o)
		if must(t, err); answer.Refused() != (want != "") || !strings.Contains(answer.Refusal, want) {
			t.Fatalf("got the refusal %q, want %q", answer.Refusal, want)
		}
	}
	expect("", s.TryCreate, old)
	expect("", s.TryApply, old)
	expect("", s.TryApply, changed)
	expect("", s.Create, old)
	expect("immutable", s.TryApply, changed)
	must(t, s.Delete(old))
	expect("", s.TryApply, changed)

	if _, err := s.TryCreate(old.with(Path{"kind"}, "Unheard")); !errors.Is(err, ErrNotServed) {
		t.Errorf("got the error %v for an unknown kind", err)
	}
}
