package openclaw

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// ConfigError says why a config cannot be read or would be refused by OpenClaw.
// It never quotes a value, which may be a secret.
type ConfigError struct {
	File         string // the included file, if that is where the fault is
	Line, Column int    // from 1; known for faults of syntax
	Key          Key    // the place in the whole config; known for faults of content
	Message      string
	More         []*ConfigError // the other faults that were found
}

func (e *ConfigError) Error() string {
	place := e.File
	if e.Line > 0 {
		place += fmt.Sprintf(":%d:%d", e.Line, e.Column)
	}
	if len(e.Key) > 0 {
		place += ": " + e.Key.String()
	}
	faults := []string{place + ": " + e.Message}
	for _, other := range e.More {
		faults = append(faults, other.Error())
	}
	return strings.Join(faults, "; ")
}

func unreadable(path string, err error) *ConfigError {
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	return &ConfigError{File: path, Message: "cannot be read: " + err.Error()}
}
