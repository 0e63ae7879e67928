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
	// exitNotStarted is for `remit exec`, whose command may exit with any of the others.
	exitNotStarted = 125
)

// errFindings is returned by a command that ran, and has printed a denial, findings or pending work.
var errFindings = errors.New("findings")

// exitStatus is returned by a command that exits as another program did.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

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
	cmd, err := root.ExecuteContextC(ctx)
	status, passedOn := errors.AsType[exitStatus](err)
	switch {
	case err == nil:
		return exitFine
	case passedOn:
		return int(status)
	case errors.Is(err, errFindings):
		return exitFindings
	}
	for line := range strings.Lines("remit: " + err.Error()) {
		fmt.Fprintln(a.stderr, term.Clean(strings.TrimRight(line, "\n")))
	}
	// A bad flag stops the parsing before --json is seen.
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	if (a.json || slices.Contains(args, "--json")) && !a.printed {
		_ = a.printJSON(failure{Error: err.Error()})
	}
	if cmd.Name() == execName {
		return exitNotStarted
	}
	return exitFailed
}

type failure struct {
	Error string `json:"error"`
}
