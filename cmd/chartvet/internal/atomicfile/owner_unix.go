//go:build unix

package atomicfile

import (
	"os"
	"syscall"
)

func copyOwner(to *os.File, from os.FileInfo) error {
	info, err := to.Stat()
	if err != nil {
		return err
	}
	have, want := info.Sys().(*syscall.Stat_t), from.Sys().(*syscall.Stat_t)
	if have.Uid == want.Uid && have.Gid == want.Gid { // some file systems refuse any chown
		return nil
	}
	return to.Chown(int(want.Uid), int(want.Gid))
}
