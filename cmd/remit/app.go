package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/internal/workboard"
)

// app holds the global flags and the streams that every command shares.
type app struct {
	stdout, stderr    io.Writer
	stateDir, profile string
	json              bool
	printed           bool // stdout has its one JSON value
}

// print writes a command's result: as JSON under --json, else through text.
func (a *app) print(result any, text func(io.Writer)) error {
	if a.json {
		return a.printJSON(result)
	}
	out := bufio.NewWriter(a.stdout)
	text(out)
	return out.Flush()
}

func (a *app) printJSON(result any) error {
	a.printed = true
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// printBoard is print for a result that holds cards, which only workboard.Marshal can encode.
func (a *app) printBoard(result any, text func(io.Writer)) error {
	if !a.json {
		return a.print(result, text)
	}
	encoded, err := workboard.Marshal(result, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	a.printed = true
	_, err = a.stdout.Write(append(encoded, '\n'))
	return err
}

// session opens the installation for the operations of one caller.
func (a *app) session(as string) (*ops.Session, error) {
	return ops.Open(openclaw.Location{StateDir: a.stateDir, Profile: a.profile}, as, func(note string) { a.note(note) })
}

// noteOnce is note for a process that runs for long, and meets the same thing again and again.
func (a *app) noteOnce() func(string) {
	var told sync.Map
	return func(note string) {
		if _, repeated := told.LoadOrStore(note, true); !repeated {
			a.note(note)
		}
	}
}

// noteAbsent says which of the config and the board count as empty.
func (a *app) noteAbsent(session *ops.Session) {
	if note := session.DisabledNote(); note != "" {
		a.note(note)
	}
	for _, path := range []string{session.State.ConfigPath, session.State.Path(openclaw.BoardDB)} {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			a.note(path + " does not exist, and counts as empty")
		}
	}
}

// note tells the user something that has no bearing on the exit code.
func (a *app) note(notes ...string) {
	for _, note := range notes {
		fmt.Fprintln(a.stderr, "note:", term.Clean(note))
	}
}
