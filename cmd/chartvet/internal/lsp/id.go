package lsp

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/sourcegraph/jsonrpc2"
)

// The protocol's ids are signed and those of jsonrpc2 are not, so it wraps a negative one around. This file makes up for that.

// A signedID reads an id among parameters as jsonrpc2 reads that of a request.
type signedID jsonrpc2.ID

func (id *signedID) UnmarshalJSON(data []byte) error {
	if n, err := strconv.ParseInt(string(data), 10, 64); err == nil {
		*id = signedID{Num: uint64(n)}
		return nil
	}
	return json.Unmarshal(data, (*jsonrpc2.ID)(id))
}

// restoreSign mends the id of an encoded reply, where it comes first.
func restoreSign(body []byte) []byte {
	const start = `{"id":`
	rest, isReply := bytes.CutPrefix(body, []byte(start))
	digits, _, _ := bytes.Cut(rest, []byte(","))
	n, err := strconv.ParseUint(string(digits), 10, 64)
	if !isReply || err != nil || int64(n) >= 0 {
		return body
	}
	return append(strconv.AppendInt([]byte(start), int64(n), 10), rest[len(digits):]...)
}
