// Package bounded reads input that a stranger may have written, without letting it take unlimited time or memory.
package bounded

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// A Size is a number of bytes.
type Size int

// The units of limits.
const (
	KiB Size = 1 << 10
	MiB Size = 1 << 20
)

func (s Size) String() string {
	if s%MiB == 0 {
		return fmt.Sprintf("%d MiB", s/MiB)
	}
	return fmt.Sprintf("%d KiB", s/KiB)
}

// ErrIrregular stands for a pipe, a socket or a device, which may block for ever or never end.
var ErrIrregular = errors.New("not a regular file")

// ReadFile reads a regular file. Its errors leave naming the file to the caller.
func ReadFile(name string, limit Size) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, Cause(err)
	case info.IsDir():
		return nil, errors.New("is a folder")
	case !info.Mode().IsRegular():
		return nil, ErrIrregular
	}
	return ReadStream(name, limit)
}

// ReadStream is ReadFile for a name that the user typed, which may be a pipe.
func ReadStream(name string, limit Size) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, Cause(err)
	}
	defer file.Close()
	return Read(file, limit)
}

// Read reads to the end, unless that lies past the limit.
func Read(r io.Reader, limit Size) ([]byte, error) {
	var data bytes.Buffer
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			data.Grow(int(min(max(info.Size(), 0), int64(limit))) + bytes.MinRead)
		}
	}
	if _, err := data.ReadFrom(io.LimitReader(r, int64(limit)+1)); err != nil {
		return nil, Cause(err)
	}
	if data.Len() > int(limit) {
		return nil, tooLarge(limit)
	}
	return data.Bytes(), nil
}

func tooLarge(limit Size) error { return fmt.Errorf("larger than the limit of %v", limit) }

// Cause drops the name of the system call from an error, since it means nothing to users.
func Cause(err error) error {
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one names a file that the caller does not
		return pathErr.Err
	}
	return err
}
