package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMarkersKeepWhatHoldsInEveryRelease(t *testing.T) {
	var releases []release
	for _, source := range []string{`
		type Pod struct {
			Name     string  'json:"name"'
			Loosened string  'json:"loosened"'
			Mode     Mode    'json:"mode,omitempty"'
			Ports    []string 'json:"ports,omitempty" patchStrategy:"merge" patchMergeKey:"port"'
			Keyed    []string 'json:"keyed,omitempty"'
		}
		type Mode string
		const Retired Mode = "Retired"`, `
		// +genclient
		// +genclient:nonNamespaced

		// Pod has a doc comment.
		type Pod struct {
			Meta  string 'json:"metadata,omitempty"'
			Name  string 'json:"name"'
			Added string 'json:"added"'
			// +optional
			Loosened string 'json:"loosened"'
			// +default=ref(Fast)
			Mode  *Mode  'json:"mode"'
			Modes []Mode 'json:"modes,omitempty"'
			// +listType=map
			// +listMapKey=port
			// +listMapKey=protocol
			Ports []string 'json:"ports,omitempty"'
			// +listType=map
			// +listMapKey=name
			Keyed []string 'json:"keyed,omitempty"'
		}
		// +enum
		type Mode string
		const (
			Fast Mode = "Fast"
			Slow = Mode("Slow")
		)`,
	} {
		r, err := readCore(t, source)
		if err != nil {
			t.Fatal(err)
		}
		releases = append(releases, r)
	}
	_, got := tables(releases, 16)
	want := []string{
		"v1.Pod", "metadata:cluster", "mode:enum=Fast|Retired|Slow", "mode:default=Fast", "modes[]:enum=Fast|Slow",
		"name:required", "ports:keys=port|protocol",
	}
	if diff := cmp.Diff(want, strings.Fields(strings.TrimPrefix(got, header))); diff != "" {
		t.Error(diff)
	}
}
