package lsp

import (
	"context"
	"errors"
	"log"
	"slices"

	"github.com/sourcegraph/jsonrpc2"
)

// A client is the editor: what it can show, and what it is told.
type client struct {
	capabilities
	conn *jsonrpc2.Conn
	log  *log.Logger
}

func (c *client) notify(method string, params any) {
	c.logFailure(method, c.conn.Notify(context.Background(), method, params))
}

// call does not wait for the reply, which only the reading goroutine could deliver.
func (c *client) call(method string, params any) {
	_, err := c.conn.DispatchCall(context.Background(), method, params)
	c.logFailure(method, err)
}

func (c *client) logFailure(method string, err error) {
	if err != nil && !errors.Is(err, jsonrpc2.ErrClosed) {
		c.log.Printf("%s: %v", method, err)
	}
}

// watchFiles asks for every file, since a template can read any.
func (c *client) watchFiles() {
	if c.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		c.call("client/registerCapability", object{"registrations": []object{{
			"id": "files", "method": "workspace/didChangeWatchedFiles",
			"registerOptions": object{"watchers": []object{{"globPattern": "**/*"}}},
		}}})
	}
}

func (c *client) refreshHints() {
	if c.Workspace.InlayHint.RefreshSupport {
		c.call("workspace/inlayHint/refresh", nil)
	}
}

func (c *client) showsTag(tag int) bool {
	return slices.Contains(c.TextDocument.PublishDiagnostics.TagSupport.ValueSet, tag)
}
