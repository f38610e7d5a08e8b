// Package atomicfile writes files so that no reader, and no crash, finds one half written.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
)

// Replace writes beside the file and then renames. An existing file keeps its permissions, owner and group.
// Where only writing in place can keep the last two, it does that.
func Replace(name string, data []byte) error {
	defer holdInterrupts()()
	// os.CreateTemp would ignore the umask, and make a new file private.
	file, err := os.OpenFile(temporaryName(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	inPlace := false
	if old, err := os.Stat(name); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
		inPlace = copyOwner(file, old) != nil && !IsReadOnly(name)
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil && !inPlace {
		if err = os.Rename(file.Name(), name); err == nil {
			return nil
		}
	}
	_ = os.Remove(file.Name()) // the first error says more
	if err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o666) // the copy has shown that there is room
}

// temporaryName is for a file that SIGKILL may leave in templates/. Helm skips a leading dot only at the top,
// but runs no file with a leading _. With the ~, its definitions yield to those of the chart's other such files.
func temporaryName(name string) string {
	dir, _ := filepath.Split(name)
	return dir + "_~chartvet-" + rand.Text() + ".tmp"
}

// IsReadOnly reports whether a file exists and is not meant to be written, even though root or a rename could.
func IsReadOnly(name string) bool {
	info, err := os.Stat(name)
	if err != nil {
		return false
	}
	if info.Mode()&0o200 == 0 {
		return true
	}
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	return err != nil || file.Close() != nil
}
