package lsp_test

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"testing"
)

func (e *editor) expectError(m message, id string, code int) {
	e.Helper()
	if m.Error == nil || m.Error.Code != code || id != "" && string(m.ID) != id {
		e.Errorf("got the reply %s with error %v and result %s, want %s with error %d", m.ID, m.Error, m.Result, id, code)
	}
}

func TestLifecycle(t *testing.T) {
	p := launch(t, "-- templates/a.yaml --\n{{ oops }}\n")
	p.open("templates/a.yaml") // dropped
	p.expectError(p.request("textDocument/hover", object{}), "", -32002)
	p.initialize(allCapabilities)
	p.expect()
	p.expectError(p.request("initialize", object{}), "", -32600)
	p.notify("$/unknown", nil)
	p.expectError(p.request("$/unknown", nil), "", -32601)
	if m := p.request("shutdown", nil); string(m.Result) != "null" {
		t.Errorf("shutdown gives %q, want null", m.Result)
	}
	p.expectError(p.request("textDocument/hover", object{}), "", -32600)
	p.notify("exit", nil)
	if status := p.status(); status != 0 {
		t.Errorf("status %d after a shutdown", status)
	}
}

func TestLeavingWithoutShutdown(t *testing.T) {
	for name, leave := range map[string]func(process){
		"exit":         func(p process) { p.notify("exit", nil) },
		"end of input": func(p process) { p.in.Close() },
		"end of the parent": func(p process) {
			name, _ := program()
			parent := exec.Command(name, "lsp")
			in, err := parent.StdinPipe()
			p.must(err)
			p.must(parent.Start())
			p.request("initialize", object{"processId": parent.Process.Pid})
			in.Close()
			_ = parent.Wait() // it had no shutdown either
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := launch(t, "")
			if leave(p); p.status() != 1 {
				t.Errorf("status %d, want 1", p.status())
			}
		})
	}
}

func TestClientProcessID(t *testing.T) {
	name, err := program()
	if err != nil {
		t.Fatal(err)
	}
	client := exec.Command(name, "lsp")
	in, err := client.StdinPipe()
	if err := errors.Join(err, client.Start()); err != nil {
		t.Fatal(err)
	}
	p := launch(t, "", fmt.Sprint("--clientProcessId=", client.Process.Pid))
	p.expectError(p.request("textDocument/hover", object{}), "", -32002) // it serves, and has had no initialize to name a process
	in.Close()
	_ = client.Wait() // it had no shutdown
	if status := p.status(); status != 1 {
		t.Errorf("status %d, want 1", status)
	}
}

func TestMalformedMessages(t *testing.T) {
	e := start(t, "-- templates/a.yaml --\n{{ oops }}\n")
	for _, c := range []struct {
		body, id string
		code     int
	}{
		{`{"id": 1, "method": `, "null", -32700},
		{"", "null", -32700},
		{"null", "null", -32600},
		{`[{"id": 1, "method": "shutdown"}]`, "null", -32600},
		{`{"id": "x"}`, `"x"`, -32600},
		{`{"id": {}, "method": "shutdown"}`, "null", -32600},
		{`{"id": -3}`, "-3", -32600},
		{`{"id": -4, "method": "unknown"}`, "-4", -32601},
		{`{"id": 7, "method": "textDocument/hover"}`, "7", -32602},
		{`{"id": 8, "method": "textDocument/hover", "params": {"position": {"line": -1}}}`, "8", -32602},
	} {
		e.sendBody(c.body)
		e.expectError(e.reply(), c.id, c.code)
	}
	_, err := io.WriteString(e.in, "Content-Length: many\r\n\r\n{}")
	e.must(err)
	e.expectError(e.reply(), "null", -32700)
	e.notify("textDocument/didOpen", 5)
	e.retype("templates/a.yaml", "not open")
	e.openWith("untitled:1", "{{")
	e.open("templates/a.yaml")
	e.expect("templates/a.yaml 0:3-0:7 syntax")
}

func TestInternalFaults(t *testing.T) {
	e := serveHere(t, t.TempDir(), 0).initialize(allCapabilities)
	e.write("Chart.yaml", manifest)
	e.openWith(page, "{{ oops }}")
	e.expectError(e.request("test/panic", object{"textDocument": object{"uri": e.uri(page)}}), "", -32603)
	e.expect(page + " 0:3-0:7 syntax")

	e.notify("test/breakAnalysis", object{"textDocument": object{"uri": e.uri(page)}})
	if e.expect("Chart.yaml 0:0-0:14"); !slices.Contains(e.calls, "window/logMessage") {
		t.Errorf("the fault is not logged: got the calls %v", e.calls)
	}
	e.event("didSave", page)
	e.expect(page + " 0:3-0:7 syntax")
}

// The long debounce keeps each request waiting.
func TestCancellation(t *testing.T) {
	e := start(t, "-- templates/a.yaml --\n", "--debounce=1h")
	e.open("templates/a.yaml")
	e.expect()
	hover := func(id any) {
		e.send(object{"id": id, "method": "textDocument/hover", "params": object{"textDocument": object{"uri": e.uri("templates/a.yaml")}, "position": at(0, 0)}})
	}
	e.retype("templates/a.yaml", "{{ stale }}")
	hover("first")
	e.notify("$/cancelRequest", object{"id": "first"})
	e.expectError(e.reply(), `"first"`, -32800)
	e.notify("$/cancelRequest", object{"id": "first"}) // gets no second reply
	hover(-1)
	e.notify("$/cancelRequest", object{"id": -1})
	e.expectError(e.reply(), "-1", -32800)

	hover(100)
	e.retype("templates/a.yaml", "\n{{ fresh }}")
	e.expectError(e.reply(), "100", -32801)
	if p := e.shown[e.uri("templates/a.yaml")]; *p.Version != 1 {
		t.Errorf("version %d was published, though it was stale", *p.Version)
	}
	e.event("didSave", "templates/a.yaml")
	e.expect("templates/a.yaml 1:3-1:8 syntax")

	e.retype("templates/a.yaml", "")
	hover(101)
	e.send(object{"id": 102, "method": "shutdown"})
	e.expectError(e.reply(), "101", -32800)
	if m := e.reply(); string(m.ID) != "102" || m.Error != nil {
		t.Errorf("shutdown gives %+v", m)
	}
}
