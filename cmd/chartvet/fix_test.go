package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/fix"
)

func TestRemarkOnUnsafeFixes(t *testing.T) {
	for n, want := range []string{
		"",
		"chartvet: --unsafe-fixes would try to mend 1 more finding\n",
		"chartvet: --unsafe-fixes would try to mend 2 more findings\n",
	} {
		var stderr strings.Builder
		cmd := &cobra.Command{}
		cmd.SetErr(&stderr)
		if remarkOnRest(cmd, fix.Result{Unsafe: n}); stderr.String() != want {
			t.Errorf("got %q, want %q", &stderr, want)
		}
	}
}
