package schema

import (
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

type jsonType uint8

const (
	jsonNull jsonType = iota
	jsonBool
	jsonNumber
	jsonString
	jsonArray
	jsonObject
)

// typeOf returns what sigs.k8s.io/yaml, which reads YAML 1.1, turns a node into.
func typeOf(n *yaml.Node) jsonType {
	switch n.Kind {
	case yaml.MappingNode:
		return jsonObject
	case yaml.SequenceNode:
		return jsonArray
	}
	switch n.ShortTag() {
	case "!!null":
		return jsonNull
	case "!!bool":
		return jsonBool
	case "!!int", "!!float":
		return jsonNumber
	}
	if n.Style == 0 { // neither quoted nor tagged
		switch n.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "n", "N", "no", "No", "NO", "off", "Off", "OFF":
			return jsonBool
		}
	}
	return jsonString
}

type verdict uint8

const (
	accepted  verdict = iota
	mistyped          // no value of this type would do
	malformed         // another value of this type would do
)

// judge says how decoding takes a value, without looking into lists and maps.
func judge(n *yaml.Node, f form) verdict {
	switch t := typeOf(n); {
	case t == jsonNull, f == anyForm,
		t == jsonBool && f == boolForm,
		t == jsonObject && (f == structForm || f == mapForm),
		t == jsonArray && (f == listForm || f == bytesForm && !slices.ContainsFunc(n.Content, isNoByte)):
		return accepted
	case t == jsonString:
		return judgeString(textOf(n), f)
	case t == jsonNumber:
		return judgeNumber(n, f)
	}
	return mistyped
}

func judgeString(text string, f form) verdict {
	var err error
	switch f {
	case stringForm, intOrStringForm, int64OrStringForm:
	case quantityForm:
		return wellFormed(isQuantity(text))
	case bytesForm:
		_, err = base64.StdEncoding.DecodeString(text)
	case timeForm:
		_, err = time.Parse(time.RFC3339, text)
	case microTimeForm:
		_, err = time.Parse("2006-01-02T15:04:05.000000Z07:00", text)
	case durationForm:
		_, err = time.ParseDuration(text)
	default:
		return mistyped
	}
	return wellFormed(err == nil)
}

// textOf returns the string that JSON gets for a scalar.
func textOf(n *yaml.Node) string {
	if n.Tag == "!!binary" {
		decoded, _ := base64.StdEncoding.DecodeString(n.Value) // if this fails, the document is not YAML to Helm
		return string(decoded)
	}
	return n.Value
}

func judgeNumber(n *yaml.Node, f form) verdict {
	x, finite := number(n)
	switch {
	case !finite:
		return mistyped
	case f == quantityForm, f == numberForm:
		return accepted
	case x != math.Trunc(x):
		return mistyped
	case f == int32Form, f == intOrStringForm:
		return wellFormed(math.MinInt32 <= x && x <= math.MaxInt32)
	case f == int64Form, f == int64OrStringForm:
		_, err := strconv.ParseInt(digitsOf(n), 0, 64) // a float64 is too coarse at the limits
		return wellFormed(err == nil || math.Abs(x) < 1<<63)
	}
	return mistyped
}

func wellFormed(ok bool) verdict {
	if ok {
		return accepted
	}
	return malformed
}

// number fails on .inf and .nan, which JSON cannot hold.
func number(n *yaml.Node) (float64, bool) {
	text := digitsOf(n)
	if !strings.Contains(text, ".") { // a parse that fails allocates its error
		if i, err := strconv.ParseInt(text, 0, 64); err == nil {
			return float64(i), true
		}
		if u, err := strconv.ParseUint(text, 0, 64); err == nil {
			return float64(u), true
		}
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil
}

func digitsOf(n *yaml.Node) string { return strings.ReplaceAll(n.Value, "_", "") }

// isNoByte serves []byte, which also decodes from a list of small numbers.
func isNoByte(n *yaml.Node) bool {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if t := typeOf(n); t != jsonNumber {
		return t != jsonNull
	}
	x, finite := number(n)
	return !finite || x != math.Trunc(x) || x < 0 || x > math.MaxUint8
}

// isQuantity follows resource.ParseQuantity, which even takes a suffix without digits.
// Importing it would add its package's initialisation to every start.
func isQuantity(text string) bool {
	const digits = "0123456789"
	if text = strings.Trim(text, " "); text == "" {
		return false
	}
	if text[0] == '+' || text[0] == '-' {
		text = text[1:]
	}
	suffix := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(text, digits), "."), digits)
	switch suffix {
	case "", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei":
		return true
	}
	_, err := strconv.ParseInt(suffix[1:], 10, 64)
	return (suffix[0] == 'e' || suffix[0] == 'E') && err == nil
}
