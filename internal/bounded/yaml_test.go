package bounded

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestAliasesAreSeenInEveryForm(t *testing.T) {
	long := strings.Repeat("x", 300)
	plain := "a: &n " + long + "\nb: [*n, *n, *n]\n"
	utf16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		plain, utf16, "first: 1\n---\n" + plain,
		"a: &A_1-b {k: " + long + "}\nb: {<<: [*A_1-b,*A_1-b,*A_1-b]}",
		"&n " + long + ": 1\nb: [{*n : 1}, {*n : 1}, {*n : 1}]",
		"a: &n [*n]",
	} {
		if size, err := YAMLSize([]byte(text), KiB); err == nil || !strings.Contains(err.Error(), "aliases") {
			t.Errorf("%.20q: got %d, %v", text, size, err)
		}
	}
	if size, err := YAMLSize([]byte(plain), 2*KiB); err != nil || size < 1200 || size > 1250 {
		t.Errorf("within the limit: got %d, %v", size, err)
	}
}
