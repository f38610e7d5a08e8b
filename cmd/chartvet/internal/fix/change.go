package fix

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/atomicfile"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/source"
)

// A Change is what fixes do to one file.
type Change struct {
	Path string
	// Fixes has the title and the rule of each, in the order in which they were made.
	Fixes []string

	old, new string // without a byte order mark
}

// Write replaces the file in one step.
func (c Change) Write() error {
	mark, err := c.byteOrderMark()
	if err != nil {
		return err
	}
	if err := atomicfile.Replace(checkout.Resolve(c.Path), []byte(mark+c.new)); err != nil {
		return fmt.Errorf("%s is not fixed: %w", c.Path, err)
	}
	return nil
}

// Diff returns the change as a unified diff for 'git apply' or 'patch -p1'.
func (c Change) Diff() (string, error) {
	mark, err := c.byteOrderMark()
	if err != nil {
		return "", err
	}
	return udiff.Unified(label("a/"+c.Path), label("b/"+c.Path), mark+c.old, mark+c.new), nil
}

// label writes a name as git does, so that no character in it can end it.
func label(path string) string {
	if quoted := strconv.Quote(path); quoted != `"`+path+`"` {
		return quoted
	}
	if strings.Contains(path, " ") {
		return path + "\t"
	}
	return path
}

// byteOrderMark returns what the file holds before the text that was analysed. It fails if the file holds another text by now.
func (c Change) byteOrderMark() (string, error) {
	data, err := os.ReadFile(c.Path)
	if err != nil {
		return "", err
	}
	if source.IsUTF16(data) {
		return "", fmt.Errorf("%s is not fixed: it is in UTF-16; save it as UTF-8", c.Path)
	}
	mark, same := strings.CutSuffix(string(data), c.old)
	if !same || mark != "" && mark != "\ufeff" {
		return "", fmt.Errorf("%s is not fixed: it changed while it was being analysed", c.Path)
	}
	return mark, nil
}
