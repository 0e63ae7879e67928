// Package cli holds the commands: their flags and exit codes, one file for each.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/term"
)

const (
	exitFine     = 0
	exitFindings = 1
	exitFailed   = 2
)

// errFindings is returned by a command that ran, and has printed a denial, findings or pending work.
var errFindings = errors.New("findings")

// Main runs the command that the arguments name, and exits.
func Main() {
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	render.Colors(term.Attached(os.Stdout))
	a := &app{stdout: os.Stdout, stderr: os.Stderr}
	root := newRootCommand(a)
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return exitFine
	case errors.Is(err, errFindings):
		return exitFindings
	}
	for line := range strings.Lines("remit: " + err.Error()) {
		fmt.Fprintln(a.stderr, term.Clean(strings.TrimRight(line, "\n")))
	}
	// A bad flag stops the parsing before --json is seen.
	if (a.json || slices.Contains(args, "--json")) && !a.printed {
		_ = a.printJSON(failure{Error: err.Error()})
	}
	return exitFailed
}

type failure struct {
	Error string `json:"error"`
}
