package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/demo"
	"github.com/remit/remit/internal/report"
	"github.com/remit/remit/internal/term"
)

func newDemoCommand(a *app) *cobra.Command {
	var keep string
	var serves bool
	var page pageFlags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Migrate and judge an example installation",
		Long: `Builds a small legacy installation in a temporary folder, migrates it and judges its cards.
It needs no Docker, Git or OpenClaw, and does not touch your own installation.
With --serve it shows a fuller example in the browser, writable, until you interrupt it.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if !serves && (cmd.Flags().Changed("port") || cmd.Flags().Changed("open")) {
				return errors.New("--port and --open go with --serve")
			}
			root := keep
			if root == "" {
				if root, err = os.MkdirTemp("", "remit-demo-"); err != nil {
					return err
				}
				defer os.RemoveAll(root)
			}
			if serves {
				return serveDemo(cmd.Context(), a, root, page)
			}
			result, err := demo.Run(cmd.Context(), root)
			if err != nil {
				return err
			}
			return a.print(result, func(w io.Writer) { printDemo(w, result, keep != "") })
		},
	}
	cmd.Flags().StringVar(&keep, "keep", "", "build the example in this new or empty `directory`, and leave it there")
	cmd.Flags().BoolVar(&serves, "serve", false, "serve the example as a page, as remit serve would")
	page.addTo(cmd, true)
	return cmd
}

func serveDemo(ctx context.Context, a *app, root string, page pageFlags) error {
	// Closing the terminal removes the example too, unless nohup has asked to run on.
	if !signal.Ignored(syscall.SIGHUP) {
		var release func()
		ctx, release = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer release()
	}
	session, stop, err := demo.Open(ctx, root, a.noteOnce())
	if err != nil {
		return err
	}
	defer stop()
	return page.serve(ctx, a, session)
}

func printDemo(w io.Writer, result demo.Result, kept bool) {
	fmt.Fprintln(w, "This is an example installation with a legacy board. Its containers are examples too,")
	fmt.Fprintln(w, "served by a stand-in for the engine. Everything else is remit's real work.")
	fmt.Fprintf(w, "\n%s\n\n", term.Bold("1. remit doctor --fix"))
	printDoctor(w, result.Doctor)
	fmt.Fprintf(w, "\n%s\n\n", term.Bold("2. remit check"))
	report.Decisions(w, result.Decisions)
	if kept {
		fmt.Fprintln(w, "\nThe example is kept. Its state directory is", term.Clean(result.StateDir))
	} else {
		fmt.Fprintln(w, "\nThe example is removed now; --keep DIR keeps one.")
	}
	fmt.Fprintf(w, "\n%s\n", term.Bold("On your own installation:"))
	term.Table(w, "  ", nil, [][]string{
		{"remit doctor", "see what an upgrade would move"},
		{"remit doctor --fix", "move it, after a backup"},
		{"remit check", "judge every ready card"},
		{"remit check --agent main", "make an agent fit for confined work"},
		{"remit serve", "see the board in a browser (remit demo --serve shows an example)"},
	})
}
