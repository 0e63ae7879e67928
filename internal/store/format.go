// Package store is the one way in which remit writes and reads its own files, in <state>/remit. The packages below it
// each keep one kind of file: they declare a [Format], and embed a [Header] in what they store.
package store

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/lenient"
)

// [Format.Read] and [Format.Check] return these.
var (
	ErrNewer   = errors.New("from a newer remit")
	ErrDamaged = errors.New("damaged")
)

// maxBytes keeps a file that remit did not write from filling the memory.
const maxBytes = 256 << 20

// Format is one kind of JSON file.
type Format struct {
	// Version is the one that is written. Every version from 1 up to it is read.
	Version int
	// Hot is for files that are written while a worker waits. They are not indented, and not flushed:
	// they survive a kill, but not a power cut.
	Hot bool
}

// Header comes first in every stored value.
type Header struct {
	Version int `json:"version"`
}

func (h *Header) header() *Header { return h }

// Versioned is a pointer to a struct that embeds a [Header].
type Versioned interface{ header() *Header }

// Write gives a value the format's version, and stores it as [Replace] does.
func (f Format) Write(path string, value Versioned) error {
	value.header().Version = f.Version
	options := []json.Options{lenient.JSON}
	if !f.Hot {
		options = append(options, json.Deterministic(true), jsontext.WithIndent("  "))
	}
	text, err := json.Marshal(value, options...)
	if err != nil {
		return err
	}
	return replace(path, append(text, '\n'), !f.Hot)
}

// Read fails with [fs.ErrNotExist], [ErrNewer] or [ErrDamaged], or with what keeps the file from being opened.
// It may then have filled in a part of the value.
func (f Format) Read(path string, into Versioned) error {
	err := f.ReadCompanion(path, into)
	// A later format need not fit today's types, so its version counts before any error.
	if version := into.header().Version; err == nil || version > f.Version {
		return f.Check(path, version)
	}
	return err
}

// ReadCompanion is [Format.Read] for a file with no header, which goes by the version of the one beside it.
func (f Format) ReadCompanion(path string, into any) error {
	text, err := lenient.ReadText(path, maxBytes)
	if err == nil {
		err = json.Unmarshal([]byte(text), into, lenient.JSON)
	}
	if _, unopened := errors.AsType[*fs.PathError](err); err == nil || unopened {
		return err
	}
	return fmt.Errorf("%s is %w: %w", path, ErrDamaged, err)
}

// Check refuses a version that cannot be read. It is for files that hold more than one value.
func (f Format) Check(path string, version int) error {
	switch {
	case version > f.Version:
		return fmt.Errorf("%s is %w (format %d); upgrade to read it", path, ErrNewer, version)
	case version < 1:
		return fmt.Errorf("%s is %w: it has no version", path, ErrDamaged)
	}
	return nil
}
