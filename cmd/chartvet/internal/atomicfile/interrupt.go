package atomicfile

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// holdInterrupts puts off Ctrl-C and its like until release is called, so that no temporary file is left behind.
func holdInterrupts() (release func()) {
	held := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(held, s)
		}
	}
	return func() {
		signal.Stop(held)
		if len(held) == 0 {
			return
		}
		// A shell stops its script only if the program dies of the signal. Windows cannot send one.
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(<-held) == nil {
			time.Sleep(time.Second) // another thread may take the signal
			return
		}
		os.Exit(128 + int(syscall.SIGINT))
	}
}
