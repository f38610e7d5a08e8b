//go:build unix

package atomicfile

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
)

func TestInterruptWaitsForRelease(t *testing.T) {
	if os.Getenv("BE_INTERRUPTED") != "" {
		release, arrived := holdInterrupts(), make(chan os.Signal, 1)
		signal.Notify(arrived, syscall.SIGTERM)
		_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
		<-arrived
		signal.Stop(arrived)
		fmt.Print("written")
		release()
		return
	}
	cmd := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "BE_INTERRUPTED=1")
	out, err := cmd.CombinedOutput()
	if string(out) != "written" || cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM {
		t.Errorf("it ended with %v, and wrote %q", err, out)
	}
}
