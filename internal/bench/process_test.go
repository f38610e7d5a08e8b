//go:build unix

package bench

import (
	"bytes"
	"errors"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
)

func build(b *testing.B) (chartvet string) {
	b.Helper()
	chartvet = filepath.Join(b.TempDir(), "chartvet")
	if out, err := exec.Command("go", "build", "-o", chartvet, "../../cmd/chartvet").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return chartvet
}

// A cost is what one process took.
type cost struct {
	wall, cpu time.Duration
	mebibytes float64
}

func measure(program string, args ...string) (cost, error) {
	var stderr bytes.Buffer
	cmd, start := exec.Command(program, args...), time.Now()
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		return cost{}, errors.Join(err, errors.New(stderr.String()))
	}
	state := cmd.ProcessState
	kibibytes := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" { // it counts bytes
		kibibytes /= 1024
	}
	return cost{time.Since(start), state.UserTime() + state.SystemTime(), kibibytes / 1024}, nil
}

// run measures a command of chartvet that has to succeed, whatever it finds.
func run(b *testing.B, chartvet string, args ...string) cost {
	b.Helper()
	c, err := measure(chartvet, append(args, "--fail-on", "never")...)
	if err != nil {
		b.Fatalf("%s: %v", args, err)
	}
	return c
}

// least keeps the best of each figure, since other work on the machine only ever adds to them.
func (c cost) least(other cost) cost {
	if c == (cost{}) {
		return other
	}
	return cost{min(c.wall, other.wall), min(c.cpu, other.cpu), min(c.mebibytes, other.mebibytes)}
}
