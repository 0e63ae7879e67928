package rpc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/remit/remit/internal/workboard"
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
	params  workboard.Input
	problem error
}

// readRequests hands over each line that is not blank, until handle returns false.
func readRequests(in io.Reader, handle func(request) bool) error {
	lines, err := asUTF8(in)
	for err == nil {
		var line []byte
		var whole bool
		if line, whole, err = readLine(lines); err != nil && !errors.Is(err, io.EOF) {
			break
		}
		// Files that were joined may each have a byte-order mark.
		line = bytes.TrimPrefix(line, []byte("\uFEFF"))
		if whole && len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if !handle(parse(line, whole)) {
			return nil
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// asUTF8 decodes what Windows PowerShell saves. It judges by the first read alone, and by more than
// the byte-order mark, so that a bad first line neither waits for the next nor garbles it.
func asUTF8(in io.Reader) (*bufio.Reader, error) {
	raw := bufio.NewReader(in)
	if _, err := raw.Peek(1); err != nil {
		return nil, err
	}
	start, _ := raw.Peek(raw.Buffered())
	if len(start) < 4 || (string(start[:2]) != "\xff\xfe" || start[3] != 0) && string(start[:3]) != "\xfe\xff\x00" {
		return raw, nil
	}
	return bufio.NewReader(transform.NewReader(raw, unicode.BOMOverride(transform.Nop))), nil
}

// readLine keeps only the start of a line that is too long, and passes over the rest.
func readLine(lines *bufio.Reader) (line []byte, whole bool, err error) {
	for more := true; more && err == nil; {
		var part []byte
		if part, more, err = lines.ReadLine(); len(line) <= MaxLineBytes {
			line = append(line, part...)
		}
	}
	return line, len(line) <= MaxLineBytes, err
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
			return id, fmt.Errorf("the line is not valid JSON after byte %d; a request takes exactly one line", decoder.InputOffset())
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
