package rpc

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/param"
)

// The limits of one request. The largest attachment takes a third of a MiB.
const (
	MaxLineBytes = 4 << 20
	MaxDepth     = 64
)

// unknownID is what the Gateway answers with when a frame has no usable id.
const unknownID = `"invalid"`

// request is one line. It has an id even when it has a problem.
type request struct {
	id      jsontext.Value
	method  string
	params  param.Object
	problem error
}

func parse(line []byte, whole bool) request {
	var req request
	req.id, req.problem = survey(line)
	switch {
	case !whole:
		req.problem = fmt.Errorf("the line is longer than %d MiB", MaxLineBytes>>20)
	case !utf8.Valid(line):
		req.problem = errors.New("the line is not UTF-8")
	case req.problem == nil:
		req.problem = req.decode(line)
	}
	if req.id == nil {
		req.id = jsontext.Value(unknownID)
	}
	return req
}

// JavaScript lets a text hold half a surrogate pair, and stores it as U+FFFD.
var lenientText = jsontext.AllowInvalidUTF8(true)

// survey checks a line's syntax and depth, and gives the id if that comes before any problem.
// Its errors quote nothing, since a line may hold a token.
func survey(line []byte) (id jsontext.Value, problem error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(line), lenientText)
	for atID := false; ; {
		token, err := decoder.ReadToken()
		switch {
		case errors.Is(err, jsontext.ErrDuplicateName):
			return id, fmt.Errorf("an object has the same key twice, after byte %d", decoder.InputOffset())
		case err != nil:
			return id, fmt.Errorf("the line is not valid JSON after byte %d; a request takes exactly one line",
				decoder.InputOffset())
		case decoder.StackDepth() > MaxDepth:
			return id, fmt.Errorf("the request is nested deeper than %d levels", MaxDepth)
		case decoder.StackDepth() == 0 && len(bytes.Trim(decoder.UnreadBuffer(), " \t\r")) > 0:
			return id, errors.New("the line holds more than one value; a request takes exactly one line")
		case decoder.StackDepth() == 0:
			return id, nil
		case atID && token.Kind() == '0':
			id = jsontext.Value(token.String())
		case atID && token.Kind() == '"':
			id, _ = json.Marshal(token.String(), lenientText)
		}
		container, read := decoder.StackIndex(1)
		atID = decoder.StackDepth() == 1 && container == '{' && read%2 == 1 && token.String() == "id"
	}
}

func (req *request) decode(line []byte) error {
	var value any
	if json.Unmarshal(line, &value, lenientText) != nil {
		return errors.New("the request holds a number that is out of range")
	}
	frame, _ := value.(map[string]any)
	req.method, _ = frame["method"].(string)
	req.params, _ = frame["params"].(map[string]any)
	switch {
	case frame["type"] != "req":
		return errors.New(`a request is an object whose type is "req"`)
	case req.id == nil:
		return errors.New("a request needs an id, as a text or a number")
	case req.method == "":
		return errors.New("a request needs a method")
	case req.params == nil && frame["params"] != nil:
		return errors.New("a request's params must be an object")
	}
	return nil
}
