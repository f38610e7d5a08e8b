package lsp_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

type object = map[string]any

// The tests have their own types and framing, so that a mistake in the server's does not cancel out.
type (
	position struct{ Line, Character int }
	span     struct{ Start, End position }
	location struct {
		URI   string
		Range span
	}
	diagnostic struct {
		Range              span
		Severity           int
		Code, Message      string
		Tags               []int
		RelatedInformation []struct{ Location location }
	}
	publication struct {
		URI         string
		Version     *int
		Diagnostics []diagnostic
	}
	message struct {
		ID, Params, Result json.RawMessage
		Method             string
		Error              *struct{ Code int }
	}
)

func (s span) String() string {
	return fmt.Sprintf("%d:%d-%d:%d", s.Start.Line, s.Start.Character, s.End.Line, s.End.Character)
}

func at(line, character int) object { return object{"line": line, "character": character} }

// patience ends a test whose server hangs. It is no limit on speed.
const patience = 2 * time.Minute

// An editor is a client. Names of files are relative to its folder.
type editor struct {
	testing.TB
	dir      string
	in       io.WriteCloser
	messages chan message
	lastID   int
	versions map[string]int
	shown    map[string]publication // by URI
	calls    []string               // the methods that the server has called
}

func newEditor(tb testing.TB, dir string, in io.WriteCloser, out io.Reader) *editor {
	e := &editor{TB: tb, dir: dir, in: in, messages: make(chan message, 4096), versions: map[string]int{}, shown: map[string]publication{}}
	go func() {
		defer close(e.messages)
		for reader := textproto.NewReader(bufio.NewReader(out)); ; {
			header, _ := reader.ReadMIMEHeader()
			length, _ := strconv.Atoi(header.Get("Content-Length"))
			body := make([]byte, length)
			var m message
			if _, err := io.ReadFull(reader.R, body); err != nil || json.Unmarshal(body, &m) != nil {
				return
			}
			e.messages <- m
		}
	}()
	return e
}

func (e *editor) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e *editor) sendBody(body string) {
	e.Helper()
	_, err := fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	e.must(err)
}

func (e *editor) send(m object) {
	e.Helper()
	m["jsonrpc"] = "2.0"
	body, err := json.Marshal(m)
	e.must(err)
	e.sendBody(string(body))
}

func (e *editor) notify(method string, params any) {
	e.Helper()
	e.send(object{"method": method, "params": params})
}

// next returns the next message, and keeps track of what the server shows and calls.
func (e *editor) next() message {
	e.Helper()
	select {
	case m, ok := <-e.messages:
		if !ok {
			e.Fatal("the server's output ended, or was not a message")
		}
		if m.Method == "textDocument/publishDiagnostics" {
			var p publication
			if e.must(json.Unmarshal(m.Params, &p)); p.Diagnostics == nil {
				e.Errorf("%s: null clears no diagnostics", p.URI)
			}
			e.shown[p.URI] = p
		} else if m.Method != "" {
			e.calls = append(e.calls, m.Method)
		}
		return m
	case <-time.After(patience):
		e.Fatal("the server is silent")
		return message{}
	}
}

func (e *editor) reply() message {
	e.Helper()
	for {
		if m := e.next(); m.Method == "" {
			return m
		}
	}
}

func (e *editor) request(method string, params any) message {
	e.Helper()
	e.lastID++
	e.send(object{"id": e.lastID, "method": method, "params": params})
	m := e.reply()
	if string(m.ID) != strconv.Itoa(e.lastID) {
		e.Fatalf("%s: got a reply to %s, want one to %d", method, m.ID, e.lastID)
	}
	return m
}

// ask makes a request about a file that has to succeed.
func (e *editor) ask(method, name string, params object, result any) {
	e.Helper()
	params["textDocument"] = object{"uri": e.uri(name)}
	m := e.request("textDocument/"+method, params)
	if m.Error != nil {
		e.Fatalf("%s: error %d", method, m.Error.Code)
	}
	e.must(json.Unmarshal(m.Result, result))
}

var allCapabilities = object{
	"workspace": object{
		"didChangeWatchedFiles": object{"dynamicRegistration": true},
		"workspaceEdit":         object{"documentChanges": true},
		"inlayHint":             object{"refreshSupport": true},
	},
	"textDocument": object{
		"hover":              object{"contentFormat": []string{"markdown"}},
		"codeAction":         object{"codeActionLiteralSupport": object{}},
		"publishDiagnostics": object{"relatedInformation": true, "versionSupport": true, "tagSupport": object{"valueSet": []int{1, 2}}},
	},
}

func (e *editor) initialize(capabilities object) *editor {
	e.Helper()
	if m := e.request("initialize", object{"processId": os.Getpid(), "capabilities": capabilities}); m.Error != nil {
		e.Fatalf("initialize: error %d", m.Error.Code)
	}
	e.notify("initialized", object{})
	return e
}

func (e *editor) uri(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(e.dir, name)), "/")}).String()
}

func (e *editor) read(name string) string {
	e.Helper()
	data, err := os.ReadFile(filepath.Join(e.dir, name))
	e.must(err)
	return string(data)
}

func (e *editor) write(name, text string) {
	e.Helper()
	e.must(os.MkdirAll(filepath.Dir(filepath.Join(e.dir, name)), 0o755))
	e.must(os.WriteFile(filepath.Join(e.dir, name), []byte(text), 0o644))
}

func (e *editor) open(name string) { e.Helper(); e.openWith(name, e.read(name)) }

func (e *editor) openWith(name, text string) {
	e.Helper()
	e.versions[name] = 1
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "languageId": "yaml", "version": 1, "text": text}})
}

func (e *editor) change(name string, changes ...object) {
	e.Helper()
	e.versions[name]++
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri(name), "version": e.versions[name]}, "contentChanges": changes})
}

func (e *editor) retype(name, text string) { e.Helper(); e.change(name, object{"text": text}) }

func replacement(start, end object, text string) object {
	return object{"range": object{"start": start, "end": end}, "text": text}
}

func (e *editor) event(method, name string) {
	e.Helper()
	e.notify("textDocument/"+method, object{"textDocument": object{"uri": e.uri(name)}})
}
