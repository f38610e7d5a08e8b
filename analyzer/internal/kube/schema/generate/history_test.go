package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// spellings are a release without traits: struct, then JSON field, then type.
type spellings map[string]map[string]string

func untraited(all []spellings) []release {
	releases := make([]release, len(all))
	for i, structs := range all {
		releases[i] = release{}
		for name, fields := range structs {
			releases[i][name] = map[string]field{}
			for key, spelling := range fields {
				releases[i][name][key] = field{spelling: spelling}
			}
		}
	}
	return releases
}

func TestTableJoinsReleases(t *testing.T) {
	got, _ := tables(untraited([]spellings{
		{
			"v1.Pod": {"gone": "bool", "widened": "int32", "changed": "string", "renamed": "[]v1.Old"},
			"v1.Old": {"kept": "string", "dropped": "string"},
		},
		{
			"v1.Pod":       {"brief": "bool", "widened": "int64", "changed": "bool", "renamed": "[]v1.New", "added": "{}apps/v1.Tree"},
			"v1.New":       {"kept": "string"},
			"apps/v1.Tree": {"children": "[]apps/v1.Tree"},
		},
		{
			"v1.Pod":       {"widened": "int64", "changed": "bool", "renamed": "[]v1.New", "added": "{}apps/v1.Tree"},
			"v1.New":       {"kept": "string"},
			"apps/v1.Tree": {"children": "[]apps/v1.Tree"},
		},
	}), 16)
	want := []string{
		"apps/v1.Tree\tchildren:[]Tree",
		"v1.New~1\tdropped:string:-16 kept:string",
		"v1.Pod\tadded:{}apps/v1.Tree:17- brief:bool:17-17 changed:any gone:bool:-16 renamed:[]New~1 widened:int64",
		"",
	}
	if diff := cmp.Diff(want, strings.Split(got, "\n")[1:]); diff != "" {
		t.Error(diff)
	}
}
