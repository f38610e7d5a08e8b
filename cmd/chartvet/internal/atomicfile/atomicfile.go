// Package atomicfile writes files so that no reader, and no crash, finds one half written.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"os"
)

// Replace writes beside the file and then renames. An existing file keeps its permissions.
func Replace(name string, data []byte) error {
	defer holdInterrupts()()
	// os.CreateTemp would ignore the umask, and make a new file private.
	file, err := os.OpenFile(name+"."+rand.Text()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old, err := os.Stat(name); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), name)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first error says more
	}
	return err
}
