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
				root, err = os.MkdirTemp("", "remit-demo-")
				if err != nil {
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
			return a.print(result, func(w io.Writer) { render.Demo(w, result, keep != "") })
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
