package configdoc

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

// Error says why a config cannot be read or would be refused by OpenClaw.
// It never quotes a value, which may be a secret.
type Error struct {
	File         string // the included file, if that is where the fault is
	Line, Column int    // from 1; known for faults of syntax
	Key          Key    // the place in the whole config; known for faults of content
	Message      string
	More         []*Error // the other faults that were found

	written Key // the place in File
}

// Error gives each of several faults its own line, under the path of its file.
func (e *Error) Error() string {
	if len(e.More) == 0 {
		return e.after(e.File)
	}
	var lines []string
	file := ""
	for _, fault := range e.Faults() {
		if fault.File != file {
			file, lines = fault.File, append(lines, fault.File+":")
		}
		lines = append(lines, "  "+strings.TrimPrefix(fault.after(""), ": "))
	}
	return strings.Join(lines, "\n")
}

// Faults lists this fault and the others.
func (e *Error) Faults() []*Error { return append([]*Error{e}, e.More...) }

// Lines gives, for each of [Error.Faults], a line that can stand alone. Only a lone fault has the whole path.
func (e *Error) Lines() []string {
	if len(e.More) == 0 {
		return []string{e.Error()}
	}
	var lines []string
	for _, fault := range e.Faults() {
		lines = append(lines, fault.Brief())
	}
	return lines
}

// Problem gives [Error.Lines] as one text, as the policy takes them.
func (e *Error) Problem() string { return strings.Join(e.Lines(), "\n") }

// Brief gives this one fault, with only the name of its file.
func (e *Error) Brief() string { return e.after(filepath.Base(e.File)) }

func (e *Error) after(place string) string {
	if e.Line > 0 {
		place += fmt.Sprintf(":%d:%d", e.Line, e.Column)
	}
	if len(e.Key) > 0 {
		place += ": " + e.Key.String()
	}
	return place + ": " + e.Message
}

func unreadable(path string, err error) *Error {
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	return &Error{File: path, Message: "cannot be read: " + err.Error()}
}
