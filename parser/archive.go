package parser

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"

	"github.com/chartvet/chartvet/internal/bounded"
)

// unpack returns the files of an archive. Nothing is written to disk.
func (t *intake) unpack(name string, data []byte) ([]*archive.BufferedFile, error) {
	if err := t.weighArchive(name, data); err != nil {
		return nil, err
	}
	files, err := archive.LoadArchiveFiles(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return files, nil
}

// weighArchive comes first, since Helm counts neither entries nor headers, and gives each nested archive a new budget.
func (t *intake) weighArchive(name string, data []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("%s: not a gzipped archive", name)
	}
	size := &t.quotas.size
	room := int64(size.limit - size.used)
	stream := &io.LimitedReader{R: unzipped, N: room + 1}
	for entries, contents := tar.NewReader(stream), int64(0); ; {
		header, err := entries.Next()
		if err == nil {
			contents += min(header.Size, room+1) // more than the stream holds, if the file is sparse
		}
		weight := max(contents, room+1-stream.N)
		switch {
		case weight > room, errors.Is(err, io.EOF):
			return size.spend(name, bounded.Size(weight))
		case err != nil:
			return fmt.Errorf("%s: a damaged archive: %w", name, err)
		case slices.Contains(strings.FieldsFunc(header.Name, func(r rune) bool { return r == '/' || r == '\\' }), ".."):
			return fmt.Errorf("%s: the entry %.200q leads out of its folder", name, header.Name)
		}
		if err := t.quotas.files.spend(name, 1); err != nil {
			return err
		}
	}
}
