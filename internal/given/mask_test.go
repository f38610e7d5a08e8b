package given

import (
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSecretsAreMasked(t *testing.T) {
	s := must(NewStack(file("f", "db: {pass: replaced}\n"), file("g", "db: {user: é, pass: \"correct horse\", pinToken: 12345678, token: ab}\n")))
	secrets := s.Secrets()
	if got, want := secrets.Source(s.Files()[1].Line(1)), "db: {user: é, pass: ***************, pinToken: ********, token: **}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for text, want := range map[string]string{
		`"correct horse" was replaced`: `"REDACTED" was REDACTED`,
		"cut at correct ho…":           "cut at REDACTED…",
		"1.2345678e+07 or 12345678":    "REDACTED or REDACTED",
		`ab is correct, about "ab"`:    `ab is correct, about "REDACTED"`,
	} {
		if got := secrets.Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	want := map[string]any{"db": map[string]any{"user": "é", "pass": Mask, "pinToken": 0.0, "token": Mask}}
	if diff := cmp.Diff(want, secrets.Values(s.Values())); diff != "" {
		t.Error(diff)
	}
}

func TestTheNameOfASecretIsShown(t *testing.T) {
	secrets := must(NewStack(file("f", "volumes: [{secret: {secretName: shop-tls}}]\nsecret: {name: shop-key}\n"))).Secrets()
	if got, want := secrets.Text("shop-tls shop-key"), "shop-tls REDACTED"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPlaceholdersBecomeUnknown(t *testing.T) {
	s := must(NewStack(file("f", "a: {b: x.$V, c: 1}\nlist: [{d: $V}]\nmap: {$V: 1}\n").WithPlaceholders(regexp.MustCompile(`\$V`))))
	if diff := cmp.Diff([][]string{{"a", "b"}, {"list"}, {"map"}}, s.Unknown()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(map[string]any{"a": map[string]any{"c": 1.0}, "map": map[string]any{}}, s.Values()); diff != "" {
		t.Error(diff)
	}
	if got := place(s, "a.b"); got != "f:1:5 b=x.$V" {
		t.Errorf("a.b stands at %q", got)
	}
}
