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
	for _, s := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(s.String(), func(t *testing.T) {
			if os.Getenv("BE_INTERRUPTED") != "" {
				release, arrived := holdInterrupts(), make(chan os.Signal, 1)
				signal.Notify(arrived, s)
				_ = syscall.Kill(os.Getpid(), s)
				<-arrived
				signal.Stop(arrived)
				fmt.Print("written")
				release()
				return
			}
			if signal.Ignored(s) {
				t.Skip("the signal is ignored")
			}
			cmd := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
			cmd.Env = append(os.Environ(), "BE_INTERRUPTED=1")
			out, err := cmd.CombinedOutput()
			if string(out) != "written" || cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != s {
				t.Errorf("it ended with %v, and wrote %q", err, out)
			}
		})
	}
}
