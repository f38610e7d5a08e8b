package baseline

import (
	"cmp"
	"crypto/rand"
	"os"
)

// replaceFile writes beside the file and then renames. An existing file keeps its permissions.
func replaceFile(name string, data []byte) error {
	// os.CreateTemp would ignore the umask, and make a new baseline private.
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
