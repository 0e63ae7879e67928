package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"sync"

	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/term"
)

// write gives stdout its one result.
func (a *app) write(result func(io.Writer) error) error {
	a.printed = true
	out := bufio.NewWriterSize(a.stdout, 64<<10)
	return cmp.Or(result(out), out.Flush())
}

// print writes a command's result: as JSON under --json, else through text.
func (a *app) print(result any, text func(io.Writer)) error {
	if a.json {
		return a.printJSON(result)
	}
	return a.writeText(text)
}

func (a *app) writeText(text func(io.Writer)) error {
	return a.write(func(w io.Writer) error {
		text(w) // a failure to write shows in the flush
		return nil
	})
}

// report is print for a result that can make the exit code 1.
func (a *app) report(result any, findings bool, text func(io.Writer)) error {
	if err := a.print(result, text); err != nil || !findings {
		return err
	}
	return errFindings
}

func (a *app) printJSON(result any) error {
	return a.write(func(w io.Writer) error { return render.JSON(w, result) })
}

// printBoard is print for a result that holds cards, flows or tasks.
func (a *app) printBoard(result any, text func(io.Writer)) error {
	if a.json {
		return a.streamBoard(result)
	}
	return a.writeText(text)
}

func (a *app) streamBoard(result any) error {
	return a.write(func(w io.Writer) error { return render.OpenClawJSON(w, result) })
}

// note tells the user something that has no bearing on the exit code.
func (a *app) note(notes ...string) {
	for _, note := range notes {
		fmt.Fprintln(a.stderr, "note:", term.Indented(note))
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
