// Package lsp serves editors through the Language Server Protocol.
//
// Notifications are handled in order on the reading goroutine, and only change the workspace. Each change starts a run
// for the charts that it touches, and cancels the run before. Requests wait for a run's snapshot on goroutines of their own.
package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

// DefaultDebounce is longer than the pause between two keys of a word.
const DefaultDebounce = 100 * time.Millisecond

// Options set up a server.
type Options struct {
	Version  string
	Debounce time.Duration // from an edit to its analysis
	Log      io.Writer
	// ClientProcess, if not 0, is the id of a process with which the server ends.
	ClientProcess int
}

type server struct {
	Options
	log       *log.Logger
	stop      context.CancelCauseFunc
	workspace *workspace // nil before initialize
	shutDown  atomic.Bool
	pending   sync.Map // from a request's jsonrpc2.ID to its context.CancelFunc
	replies   sync.WaitGroup
}

var errShutDown = errors.New("shut down")

// Serve speaks to one client. It returns nil if the client asked for a shutdown before it left.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, stop := context.WithCancelCause(ctx)
	s := &server{Options: options, log: log.New(options.Log, "chartvet: ", 0), stop: stop}
	watchProcess(ctx, options.ClientProcess, s.orphaned)
	conn := jsonrpc2.NewConn(ctx, &stream{in: bufio.NewReader(in), out: out}, s, jsonrpc2.SetLogger(s.log))
	<-conn.DisconnectNotify()
	s.leave("the editor closed the connection without a shutdown")
	if err := context.Cause(ctx); !errors.Is(err, errShutDown) {
		return err
	}
	return nil
}

func (s *server) leave(complaint string) {
	if s.shutDown.Load() {
		s.stop(errShutDown)
	}
	s.stop(errors.New(complaint))
}

func (s *server) orphaned() { s.leave("the editor's process is gone") }

// Handle implements jsonrpc2.Handler.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, r *jsonrpc2.Request) {
	if r.Notif {
		if err := guarded(func() error { return s.notice(r) }); err != nil {
			s.log.Printf("%s: %v", r.Method, err)
		}
		return
	}
	if err := guarded(func() error { return s.request(ctx, conn, r) }); err != nil {
		s.reply(ctx, conn, r, nil, err)
	}
}

// request sees to the reply, unless it returns an error.
func (s *server) request(ctx context.Context, conn *jsonrpc2.Conn, r *jsonrpc2.Request) error {
	switch {
	case s.shutDown.Load():
		return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server is shut down"}
	case r.Method == "initialize":
		return s.initialize(ctx, conn, r)
	case s.workspace == nil:
		return &jsonrpc2.Error{Code: codeNotInitialized, Message: "the server is not initialized"}
	case r.Method == "shutdown":
		s.shutDown.Store(true)
		s.workspace.cancel()
		s.replies.Wait()
		s.reply(ctx, conn, r, nil, nil)
		return nil
	case r.Method == "chartvet/choices":
		all, err := choicesFor(r)
		s.reply(ctx, conn, r, all, err)
		return nil
	case handlers[r.Method] == nil:
		return &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "unknown method " + r.Method}
	}
	return s.ask(ctx, conn, r)
}

func (s *server) notice(r *jsonrpc2.Request) error {
	switch {
	case r.Method == "exit":
		s.leave("the editor sent exit without a shutdown")
	case s.workspace == nil || s.shutDown.Load():
	case r.Method == "initialized":
		s.workspace.client.watchFiles()
	case r.Method == "$/cancelRequest":
		return s.cancelRequest(r)
	case r.Method == "workspace/didChangeWatchedFiles":
		return s.workspace.filesChanged(r)
	case r.Method == "workspace/didChangeConfiguration":
		return s.workspace.settingsChanged(r)
	case bufferEvents[r.Method] != nil:
		return s.workspace.bufferEvent(r)
	}
	return nil
}

func (s *server) initialize(ctx context.Context, conn *jsonrpc2.Conn, r *jsonrpc2.Request) error {
	if s.workspace != nil {
		return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server is initialized already"}
	}
	var params initializeParams
	if err := decode(r, &params); err != nil {
		return err
	}
	s.workspace = newWorkspace(ctx, &client{params.Capabilities, conn, s.log}, s.Debounce)
	// Some clients send an empty list for no options.
	if first := new(settings); json.Unmarshal(params.Settings, first) == nil {
		s.workspace.configure(*first)
	}
	watchProcess(ctx, params.ProcessID, s.orphaned)
	s.reply(ctx, conn, r, object{
		"serverInfo": object{"name": "chartvet", "version": s.Version},
		"capabilities": object{
			"textDocumentSync":   object{"openClose": true, "change": syncIncremental, "save": true},
			"hoverProvider":      true,
			"definitionProvider": true,
			"referencesProvider": true,
			"completionProvider": object{"triggerCharacters": completionTriggers},
			"inlayHintProvider":  true,
			"codeActionProvider": params.Capabilities.TextDocument.CodeAction.CodeActionLiteralSupport != nil,
		},
	}, nil)
	return nil
}

func (s *server) reply(ctx context.Context, conn *jsonrpc2.Conn, r *jsonrpc2.Request, result any, failure error) {
	var err error
	if known, ok := errors.AsType[*jsonrpc2.Error](failure); ok {
		err = conn.ReplyWithError(ctx, r.ID, known)
	} else if failure != nil {
		err = conn.ReplyWithError(ctx, r.ID, &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: failure.Error()})
	} else {
		err = conn.Reply(ctx, r.ID, result)
	}
	if err != nil && ctx.Err() == nil {
		s.log.Printf("reply to %s: %v", r.Method, err)
	}
}

func decode(r *jsonrpc2.Request, params any) error {
	err := errors.New("the parameters are missing")
	if r.Params != nil {
		err = json.Unmarshal(*r.Params, params)
	}
	if err != nil {
		return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
	}
	return nil
}

// guarded turns a panic into an error, so that a fault costs one answer and not the server.
func guarded(work func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("internal error in chartvet: %v\n%s", r, debug.Stack())
		}
	}()
	return work()
}
