package history

import (
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/chartvet/chartvet/internal/checkout"
)

// A scratch is a temporary folder that an interrupt does not leave behind.
type scratch struct {
	dir     string
	signals chan os.Signal
	mu      sync.Mutex
	roots   []*os.Root
}

func newScratch() (*scratch, error) {
	dir, err := os.MkdirTemp("", "chartvet-")
	if err != nil {
		return nil, err
	}
	s := &scratch{dir: checkout.Resolve(dir), signals: make(chan os.Signal, 1)}
	for _, fatal := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(fatal) { // as under nohup
			signal.Notify(s.signals, fatal)
		}
	}
	go s.await()
	return s, nil
}

func (s *scratch) await() {
	received, ok := <-s.signals
	if !ok {
		return
	}
	s.mu.Lock() // for good: nothing may go on without the files
	s.clear()
	// A shell stops its script only if the program dies of the signal. Windows cannot send one.
	if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(received) != nil {
		os.Exit(128 + int(syscall.SIGINT))
	}
}

// newRepository makes a folder with an empty .git, which keeps the links and dependencies of its charts within it.
func (s *scratch) newRepository() (*os.Root, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	dir, err := os.MkdirTemp(s.dir, "")
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	s.roots = append(s.roots, root)
	return root, root.Mkdir(".git", 0o700)
}

func (s *scratch) remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clear()
	close(s.signals)
}

func (s *scratch) clear() {
	for _, root := range s.roots {
		root.Close()
	}
	_ = os.RemoveAll(s.dir) // the system clears its temporary folder in the end
	signal.Stop(s.signals)
}
