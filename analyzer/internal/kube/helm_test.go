package kube

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestParseHelms(t *testing.T) {
	for text, want := range map[string][]Helm{
		"3.7":             {{3, 7, 0, 16}},
		" v3.14.2 ":       {{3, 14, 2, 21}},
		"3.11":            {{3, 11, 0, 18}, {3, 11, 3, 20}},
		"3.11.2":          {{3, 11, 2, 18}},
		"3.11.3":          {{3, 11, 3, 20}},
		"3.21.1":          {{3, 21, 1, 26}},
		">=3.9.4 <3.11":   {{3, 9, 4, 17}, {3, 10, 0, 18}},
		">3.9.1 <3.11":    {{3, 9, 2, 17}, {3, 10, 0, 18}},
		"3.8-3.10":        {{3, 8, 0, 17}, {3, 9, 0, 17}, {3, 10, 0, 18}},
		"v3.9.4-v3.10.0":  {{3, 9, 4, 17}, {3, 10, 0, 18}},
		"4.0 || 3.6":      {{3, 6, 0, 16}, {4, 0, 0, 25}},
		"terraform-2.4":   {{3, 7, 1, 16}},
		"terraform-2.4.1": {{3, 7, 1, 16}},
		"terraform-2.5":   {{3, 8, 1, 18}},
		"terraform-2.10":  {{3, 12, 0, 20}},
		"terraform-3.0":   {{3, 17, 2, 24}},
	} {
		if got, err := ParseHelms(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %s, %v; want %s", text, withGo(got), err, withGo(want))
		}
	}
}

func withGo(helms []Helm) (words []string) {
	for _, h := range helms {
		words = append(words, fmt.Sprintf("%s/go1.%d", h, h.Go))
	}
	return words
}

func TestDefaultHelmsAreTheNewestOfEachMajor(t *testing.T) {
	var want []Helm
	for _, major := range []string{"3", "4"} {
		all, err := ParseHelms(major)
		if err != nil {
			t.Fatal(err)
		}
		want = append(want, all[len(all)-1])
	}
	if got, err := ParseHelms(""); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestParseHelmsRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"newest":        "is not a Helm version",
		"2.17":          "selects none",
		"3.99.0":        "selects none",
		">=5":           "selects none",
		"terraform-1.3": "not a known Terraform provider",
		"terraform-":    "not a known Terraform provider",
	} {
		if _, err := ParseHelms(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want %q", text, err, want)
		}
	}
}

func TestFirstReleaseWithEachBehaviour(t *testing.T) {
	for _, test := range []struct {
		goMinor int
		want    string
	}{
		{GoMultilineActions, "3.6.0"},
		{GoNilAgainstScalar, "3.8.0"},
		{GoShortCircuit, "3.10.0"},
		{GoBreak, "3.10.0"},
		{GoNilAgainstAnyKind, "3.11.3"},
		{GoElseWith, "3.17.0"},
		{GoRangeOverInt, "3.18.0"},
	} {
		if got := FirstWithGo(test.goMinor); got.String() != test.want {
			t.Errorf("Go 1.%d: got %s, want %s", test.goMinor, got, test.want)
		}
	}
}
