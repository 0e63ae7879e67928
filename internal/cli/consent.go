package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/remit/remit/internal/term"
)

// consents asks on a terminal. Elsewhere, running the command was the consent.
func (a *app) consents(ctx context.Context) bool {
	if !term.Attached(os.Stdin) {
		return true
	}
	fmt.Fprint(a.stderr, "Go ahead? [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no line is a no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return false
	case line := <-answer:
		return line == "y" || line == "yes"
	}
}

// agrees shows a plan, and reports whether to carry it out: with --yes, or on a yes at a terminal.
func (a *app) agrees(ctx context.Context, yes bool, plan func(io.Writer)) bool {
	preview := a.stdout
	if a.json {
		preview = a.stderr
	}
	shown := bufio.NewWriter(preview)
	plan(shown)
	if shown.Flush() == nil && (yes || term.Attached(os.Stdin) && a.consents(ctx)) {
		return true
	}
	a.note("nothing was changed; add --yes to go ahead")
	return false
}
