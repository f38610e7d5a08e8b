package history

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/chartvet/chartvet/internal/bounded"
)

// maxCopied bounds one call of Copy. It is above the limit of a chart, since it counts what .helmignore leaves out.
const maxCopied = 512 * bounded.MiB

// A blobReader reads files as they are stored. 'git archive' would obey export-ignore, and a checkout would run filters.
type blobReader struct {
	in    io.Writer
	out   *bufio.Reader
	left  int
	close func()
}

func openBlobs(top string) (*blobReader, error) {
	cmd := command(top, "cat-file", "--batch")
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	return &blobReader{in, bufio.NewReader(out), int(maxCopied), func() {
		_, _ = in.Close(), out.Close()
		_ = cmd.Wait() // each read has told whether it worked
	}}, nil
}

func (b *blobReader) read(id string) ([]byte, error) {
	_, _ = fmt.Fprintln(b.in, id) // if git has ended, no header follows
	header, _ := b.out.ReadString('\n')
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
		return nil, errors.New("this clone lacks its content; fetch it first, or clone without --filter")
	}
	if b.left -= size; b.left < 0 {
		return nil, fmt.Errorf("the chart passes the limit of %v in all", maxCopied)
	}
	data := make([]byte, size+len("\n"))
	_, err := io.ReadFull(b.out, data)
	return data[:size], err
}
