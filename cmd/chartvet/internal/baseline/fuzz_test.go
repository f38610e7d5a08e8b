package baseline

import (
	"bytes"
	"os"
	"testing"
)

// FuzzDecode checks that whatever is read as a baseline can be saved, read again and matched.
func FuzzDecode(f *testing.F) {
	stored, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(stored)
	f.Add([]byte(`{"version":1,"accepted":[{"file":"a","rule":"b","severity":"note","context":"abc-de--f"},{"file":"a","rule":"b","severity":"error"}]}`))
	f.Add([]byte("{\"version\": 2,\n<<<<<<< ours\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, _, err := decode(data)
		if err != nil {
			if entries != nil {
				t.Errorf("entries come with the error %v", err)
			}
			return
		}
		saved := (&Baseline{entries: entries}).encode()
		again, _, err := decode(saved)
		if err != nil || !bytes.Equal(saved, (&Baseline{entries: again}).encode()) {
			t.Fatalf("%s does not survive being read: %v", saved, err)
		}
		for i := range again {
			again[i].Context += "x" // as after an edit nearby
		}
		for i, partner := range match(entries, again) {
			if partner < 0 {
				t.Errorf("%v is not matched", again[i])
			}
		}
	})
}
