// Package configdoc reads the text of a config: JSON5, its includes and its variables. It keeps where each value
// is written. Start with [Read].
package configdoc

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/remit/remit/internal/lenient"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/internal/openclaw/json5edit"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// Document is a config with its includes and variables resolved. Nothing has judged it.
type Document struct {
	Root        *Node    // secrets included
	Found       bool     // false when there is no file, which means {}
	Files       []string // the config file and the state's .env files, found or not, and every include
	HasIncludes bool

	state  statedir.State
	env    environment
	parsed map[string]*json5edit.Value // by file, for [Document.LineOf]
}

// Read reads the config of a state directory. The document is never nil: one that cannot be parsed is empty.
func Read(state statedir.State) (*Document, *Error) {
	env, fault := loadEnvironment(state)
	if fault != nil {
		return &Document{}, fault
	}
	d := &Document{state: state, env: env}
	if fault := d.read(); fault != nil {
		return &Document{}, fault
	}
	env.addBlock(d.Root.Get("env"))
	return d, env.substitute(d.Root)
}

// read fills in the document, with its includes resolved, and the files that it came from.
func (d *Document) read() (fault *Error) {
	path := cmp.Or(d.state.Proposed, d.state.ConfigPath)
	text, err := readConfigFile(d.state.Drafts, path, MaxBytes)
	d.Found = err == nil
	if errors.Is(err, fs.ErrNotExist) {
		text = "{}"
	} else if err != nil {
		return unreadable(path, err)
	}
	in := includer{drafts: d.state.Drafts, roots: []string{filepath.Dir(path)}}
	for _, root := range filepath.SplitList(d.env["OPENCLAW_INCLUDE_ROOTS"].value) {
		if !ident.Blank(root) {
			in.roots = append(in.roots, d.state.Resolve(root))
		}
	}
	d.Root, fault = in.document(path, text, nil)
	d.HasIncludes = len(in.files) > 0
	slices.Sort(in.files)
	d.Files = slices.Concat([]string{d.state.ConfigPath}, slices.Compact(in.files), d.state.EnvFiles())
	return fault
}

// Decode fills a value with JSON tags from the resolved config at a key. An absent key leaves it
// as it is. What it gives may hold secrets; its error does not.
func (d *Document) Decode(into any, key ...string) error {
	text, err := json.Marshal(d.Root.Get(key...).Plain(), lenient.JSON)
	if err != nil {
		return fmt.Errorf("%s: %s cannot be read", d.state.ConfigPath, strings.Join(key, "."))
	}
	err = json.Unmarshal(text, into, lenient.JSON, jsonv1.ReportErrorsWithLegacySemantics(false))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("%s: %s has the wrong type",
			d.state.ConfigPath, strings.Join(slices.AppendSeq(slices.Clip(key), wrong.JSONPointer.Tokens()), "."))
	}
	return err
}

// Value gives the resolved value at a key as encoding/json would, or nil. It may hold secrets.
func (d *Document) Value(key Key) any { return d.Root.At(key).Plain() }

// Getenv gives a variable as the Gateway would see it: from the process, a .env file or the config.
func (d *Document) Getenv(name string) string { return d.env[name].value }

// Env is the environment that the Gateway would have, but for a ./.env, which may be any project's.
func (d *Document) Env() map[string]string {
	env := make(map[string]string, len(d.env))
	for name, variable := range d.env {
		if _, own := d.state.Env[name]; own || variable.settled {
			env[name] = variable.value
		}
	}
	return env
}

// Settled reports whether a variable comes from the installation's own files, so that the Gateway reads it too.
func (d *Document) Settled(name string) bool { return d.env[name].settled }
