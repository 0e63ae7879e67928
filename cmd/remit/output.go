package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/taskflow"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/internal/workboard"
)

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
	return writeJSON(a.stdout, result)
}

func writeJSON(w io.Writer, result any) error {
	encoder := json.NewEncoder(w)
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

// streamBoard prints a result that may hold the whole board as JSON.
func (a *app) streamBoard(result any) error {
	a.printed = true
	return workboard.WriteIndented(a.stdout, result)
}

// printRecords is print for results that may hold thousands of flows, which it streams.
func (a *app) printRecords(result any, text func(io.Writer)) error {
	if !a.json {
		return a.print(result, text)
	}
	a.printed = true
	out := bufio.NewWriterSize(a.stdout, 1<<16)
	encoder := jsontext.NewEncoder(out, taskflow.Lenient, jsontext.WithIndent("  "))
	return errors.Join(jsonv2.MarshalEncode(encoder, result, jsonv2.Deterministic(true)), out.Flush())
}

// note tells the user something that has no bearing on the exit code.
func (a *app) note(notes ...string) {
	for _, note := range notes {
		fmt.Fprintln(a.stderr, "note:", term.Clean(note))
	}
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
