// Command remit gates, migrates and reviews the Workboard of an OpenClaw installation.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/remit/remit/internal/term"
)

const (
	exitFine     = 0
	exitFindings = 1
	exitFailed   = 2
)

// errFindings is returned by a command that ran, and has printed a denial, findings or pending work.
var errFindings = errors.New("findings")

func main() {
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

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
