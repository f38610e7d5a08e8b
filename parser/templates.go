package parser

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/source"
)

// parseAll parses files on all cores, but for those that an earlier load has under their path. It fails at the first that is past a limit.
func parseAll(files []*source.File, earlier map[string]*source.Template) ([]*source.Template, error) {
	templates, faults := make([]*source.Template, len(files)), make([]error, len(files))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(files)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(files); i = int(taken.Add(1)) - 1 {
				if templates[i] = earlier[files[i].Path]; templates[i] == nil || templates[i].Text != files[i].Text {
					templates[i], faults[i] = parseTemplate(files[i])
				}
			}
		})
	}
	workers.Wait()
	for _, err := range faults {
		if err != nil {
			return nil, err
		}
	}
	return templates, nil
}

// parseTemplate makes an error of a limit, since Helm may well render such a file. A syntax error is left for a rule.
func parseTemplate(file *source.File) (t *source.Template, err error) {
	defer recoverInto(&err, file.Path)
	if t = source.Parse(file); t.Err != nil && t.Err.PastLimit {
		return nil, fmt.Errorf("%s:%d: %s", file.Path, t.Err.At.Line(), t.Err.Message)
	}
	return t, nil
}

func actionsSize(file *source.File) (size int) {
	for _, action := range file.Actions() {
		size += action.End - action.Start
	}
	return size
}

// loadPlain loads a template that is in no chart.
func loadPlain(name string, stdin io.Reader) (*source.Template, error) {
	data, err := readPlain(name, stdin)
	switch {
	case err != nil:
	case source.IsUTF16(data):
		err = errors.New("Go cannot read a template in UTF-16; save the file as UTF-8") //nolint:staticcheck // a name
	case bytes.IndexByte(data, 0) >= 0:
		err = errors.New("neither a chart nor a Go template: it is not UTF-8 text")
	case !bytes.Contains(data, []byte("{{")):
		err = errors.New("neither a chart nor a Go template: it has no {{ action }}, and no Chart.yaml is above it; give a values file with -f")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if name == Stdin {
		name = "<stdin>"
	}
	return parseTemplate(&source.File{Path: name, Text: source.Decode(data)})
}

func readPlain(name string, stdin io.Reader) ([]byte, error) {
	if name == Stdin {
		return bounded.Read(stdin, maxTemplateSize)
	}
	if err := checkout.CheckLinks(name); err != nil {
		return nil, err
	}
	return bounded.ReadFile(name, maxTemplateSize)
}
