package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/demo"
	"github.com/remit/remit/internal/render"
)

func newDemoCommand(a *app) *cobra.Command {
	var keep string
	var serves, shell bool
	var page pageFlags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Confine an example agent, undo its run, and try the other jobs",
		Long: `Builds an example in a temporary folder. It confines one agent, shows a read that is refused, and shows
and undoes what a run changed. It then migrates an old board, judges its cards and reviews a folder.

It needs no Docker, Git or OpenClaw, and does not touch your own installation. The sandbox needs Linux and
bubblewrap. Without them it says so, and shows all the rest.`,
		Example: `  remit demo
  remit demo --shell      try the commands yourself, as the tutorial does
  remit demo --serve      see a fuller example in the browser, until you interrupt it
  remit demo --keep DIR   the state directories are DIR/home/.openclaw and, for the board, DIR/state`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if !serves && (cmd.Flags().Changed("port") || cmd.Flags().Changed("open")) {
				return errors.New("--port and --open go with --serve")
			}
			if shell && (serves || a.json) {
				return errors.New("--shell goes with neither --serve nor --json")
			}
			ctx, release := untilHangUp(cmd.Context())
			defer release()
			root := keep
			if root == "" {
				root, err = os.MkdirTemp("", "remit-demo-")
				if err != nil {
					return err
				}
				defer os.RemoveAll(root)
			}
			switch {
			case serves:
				return serveDemo(ctx, a, root, page)
			case shell:
				return enterDemo(ctx, a, root, keep != "")
			}
			result, err := demo.Run(ctx, root)
			if err != nil {
				return err
			}
			return a.print(result, func(w io.Writer) { render.Demo(w, result, keep != "") })
		},
	}
	cmd.Flags().StringVar(&keep, "keep", "", "build the example in this new or empty `directory`, and leave it there")
	cmd.Flags().BoolVar(&serves, "serve", false, "serve the example as a page, as remit serve would")
	cmd.Flags().BoolVar(&shell, "shell", false, "open a shell in which remit works on the example")
	page.addTo(cmd, true)
	return cmd
}

// untilHangUp lets the example be removed when the terminal closes, unless nohup has asked to run on.
func untilHangUp(ctx context.Context) (_ context.Context, release func()) {
	if signal.Ignored(syscall.SIGHUP) {
		return ctx, func() {}
	}
	return signal.NotifyContext(ctx, syscall.SIGHUP)
}

func enterDemo(ctx context.Context, a *app, root string, kept bool) error {
	shell, stop, err := demo.Shell(ctx, root)
	if err != nil {
		return err
	}
	defer stop()
	render.DemoShell(a.stdout, shell.Dir, kept)
	shell.Stdin, shell.Stdout, shell.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := shell.Run(); shell.ProcessState == nil {
		return err
	}
	return nil // a shell exits as its last command did, which says nothing about the demo
}

func serveDemo(ctx context.Context, a *app, root string, page pageFlags) error {
	session, stop, err := demo.Open(ctx, root, a.noteOnce())
	if err != nil {
		return err
	}
	defer stop()
	return page.serve(ctx, a, session)
}
