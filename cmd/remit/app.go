package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/remit/remit/internal/term"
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

// note tells the user something that has no bearing on the exit code.
func (a *app) note(notes ...string) {
	for _, note := range notes {
		fmt.Fprintln(a.stderr, "note:", term.Clean(note))
	}
}
