package configdoc

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/alchemy/json5"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/json5edit"
)

// Limits on what is read. Those of a single include are OpenClaw's.
const (
	MaxBytes        = 8 << 20 // of the config with its includes; also what variables may add
	maxIncludeBytes = 2 << 20
	maxIncludeDepth = 10
	maxIncludes     = 1000
	maxEnvFileBytes = 1 << 20
	maxNesting      = 100
)

// parseJSON5 returns the one value in text, with its objects as *json5.OrderedMap.
func parseJSON5(path, text string) (any, *Error) {
	text = json5edit.JoinSurrogates(text)
	decoder := json5.NewDecoder(strings.NewReader(text))
	decoder.UseOrderedMap()
	var value any
	err := decoder.Decode(&value)
	if errors.Is(err, io.EOF) {
		return nil, &Error{File: path, Message: "holds no value; write {} for an empty config"}
	}
	if err == nil {
		err = decoder.Decode(new(any))
		if errors.Is(err, io.EOF) {
			return value, nil
		}
	}
	syntax, ok := errors.AsType[*json5.SyntaxError](err)
	if !ok {
		return nil, &Error{File: path, Message: "not valid JSON5: it must hold exactly one value"}
	}
	// What follows the kind of fault is the offending text, which may be a secret.
	kind := strings.TrimPrefix(syntax.Error(), "json5: ")
	if end := strings.IndexAny(kind, `":,(`); end >= 0 {
		kind = strings.TrimSpace(kind[:end])
	}
	line, column := PlaceAfter(text[:min(max(syntax.Offset, 0), int64(len(text)))])
	return nil, &Error{File: path, Line: line, Column: column, Message: "not valid JSON5: " + kind}
}

// PlaceAfter gives the line and column, from 1, of the character that follows a text.
func PlaceAfter(text string) (line, column int) {
	return 1 + strings.Count(text, "\n"), 1 + utf8.RuneCountInString(text[strings.LastIndexByte(text, '\n')+1:])
}

// newNode turns a parsed value into nodes. It returns nil if they would nest too deeply.
func newNode(value any, file string, depth int) *Node {
	if depth > maxNesting {
		return nil
	}
	n := &Node{value: value, file: file}
	switch value := value.(type) {
	case []any:
		n.value = make([]*Node, 0, len(value))
		for _, item := range value {
			child := newNode(item, file, depth+1)
			if child == nil {
				return nil
			}
			child.written = origin{n, len(n.Items())}
			n.add(child)
		}
	case *json5.OrderedMap:
		n = newObject(file)
		for _, entry := range value.Entries() {
			child := newNode(entry.Value, file, depth+1)
			if child == nil {
				return nil
			}
			child.written = origin{n, entry.Key}
			n.set(entry.Key, child)
		}
	}
	return n
}

// ReadJSON5 reads a file that a person typed, and returns its value as encoding/json would give it.
func ReadJSON5(path string, limit int64) (any, error) {
	text, err := lenient.ReadText(path, limit)
	if err != nil {
		return nil, unreadable(path, err)
	}
	if strings.TrimSpace(text) == "" {
		return nil, &Error{File: path, Message: "is empty"}
	}
	value, fault := parseJSON5(path, text)
	if fault != nil {
		return nil, fault
	}
	root := newNode(value, path, 0)
	if root == nil {
		return nil, &Error{File: path, Message: "nests too deeply"}
	}
	return root.Plain(), nil
}

// ReadForeign reads a file of a plugin's, and fails only if it cannot. Text that is not JSON5 holds no keys.
func ReadForeign(path string, limit int64) (*Node, error) {
	text, err := lenient.ReadText(path, limit)
	if err != nil {
		return nil, err
	}
	value, _ := parseJSON5(path, text)
	return newNode(value, path, 0), nil
}
