package oracle

import (
	"flag"
	"io"
	"log"
	"os"
	"testing"
)

// TestMain makes rapid repeat itself. Flags on the command line are read later, and so win.
func TestMain(m *testing.M) {
	for name, v := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true", "rapid.shrinktime": "5s"} {
		if err := flag.Set(name, v); err != nil {
			log.Fatal(err)
		}
	}
	log.SetOutput(io.Discard) // Helm warns there about odd values
	os.Exit(m.Run())
}
