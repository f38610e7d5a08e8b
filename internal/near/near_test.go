package near

import "testing"

func TestIsSlip(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"type", "ytpe", true}, {"kind", "kidn", true}, {"service", "serice", true}, {"name", "namme", true}, {"size", "siz", true},
		{"type", "type", false}, {"port", "ports", false}, {"port", "sort", false}, {"disk", "disk2", false}, {"uid", "id", false}, {"name", "names2", false}, {"host", "hosted", false},
	} {
		if IsSlip(c.a, c.b) != c.want || IsSlip(c.b, c.a) != c.want {
			t.Errorf("%+v: got the opposite", c)
		}
	}
}
