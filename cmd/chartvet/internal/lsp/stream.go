package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// A stream frames messages. It answers a malformed one and reads on, where jsonrpc2's own would end the connection.
type stream struct {
	in      *bufio.Reader
	out     io.Writer
	writing sync.Mutex
}

func (s *stream) ReadObject(message any) error {
	for {
		body, err := s.readBody()
		if err != nil {
			return err
		}
		if err = json.Unmarshal(body, message); err == nil {
			return nil
		}
		reflect.ValueOf(message).Elem().SetZero() // it may be half filled
		if err := s.refuse(body, err); err != nil {
			return err
		}
	}
}

// readBody returns an empty body for a header without a usable length.
func (s *stream) readBody() ([]byte, error) {
	const key = "content-length:"
	for length, started := uint64(0), false; ; {
		line, err := s.in.ReadString('\n')
		if err != nil {
			return nil, err
		}
		line = strings.ToLower(strings.TrimSpace(line))
		if line == "" && started {
			var body bytes.Buffer // grows with what arrives, whatever the header claims
			_, err := io.CopyN(&body, s.in, int64(length))
			return body.Bytes(), err
		}
		started = line != ""
		// What is left of a badly framed message may stand before the key.
		if i := strings.LastIndex(line, key); i >= 0 {
			if length, err = strconv.ParseUint(strings.TrimSpace(line[i+len(key):]), 10, 31); err != nil {
				length = 0
			}
		}
	}
}

func (s *stream) refuse(body []byte, cause error) error {
	code := int64(jsonrpc2.CodeParseError)
	if json.Valid(body) {
		code = jsonrpc2.CodeInvalidRequest
	}
	var known struct{ ID *signedID }
	if json.Unmarshal(body, &known) != nil {
		known.ID = nil
	}
	return s.WriteObject(struct {
		ID      *jsonrpc2.ID   `json:"id"`
		Error   jsonrpc2.Error `json:"error"`
		Version string         `json:"jsonrpc"`
	}{(*jsonrpc2.ID)(known.ID), jsonrpc2.Error{Code: code, Message: cause.Error()}, "2.0"})
}

func (s *stream) WriteObject(message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	body = restoreSign(body)
	s.writing.Lock()
	defer s.writing.Unlock()
	_, err = fmt.Fprintf(s.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	return err
}

func (*stream) Close() error { return nil }
