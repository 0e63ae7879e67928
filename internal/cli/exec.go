package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/cell"
)

const execName = "exec"

func newExecCommand(a *app) *cobra.Command {
	req := cell.Request{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	cmd := &cobra.Command{
		Use:   execName + " --agent A -- COMMAND...",
		Short: "Run a command in the sandbox that an agent's own would get",
		Long: `Runs the command in the agent's workspace, where the kernel holds it to the agent's grants.
It needs Linux and bubblewrap, and no Gateway. The agent need not be confined yet. One with
no entry in the grants has only its workspace, and no network.

The command has a /tmp and a home of its own, which the agent's next "remit exec" finds
again. It is ended if a grant that it has is withdrawn. Root runs it as the user who owns
the state directory.

Exit status is the command's, or 125 if it could not start.`,
		Example: "  remit exec --agent main -- git status\n  remit exec --agent web -- sh -c 'npm ci && npm test'",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Where, req.Argv = a.location(), args
			if err := becomeOwner(req.Where); err != nil {
				return err
			}
			ctx, stop := untilSignal(context.WithoutCancel(cmd.Context()))
			defer stop()
			exit, err := cell.Exec(ctx, req)
			if cause := context.Cause(ctx); cause != nil {
				return cause
			}
			if err != nil {
				return err
			}
			return exitStatus(exit)
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // the command's flags are its own, also with no -- before it
	flags.StringVar(&req.Agent, "agent", "", "the agent's `id`")
	flags.StringVar(&req.Session, "session", "", "use the /tmp and the home of the session with this `key`")
	_ = cmd.MarkFlagRequired("agent") // the flag exists
	return cmd
}

// untilSignal gives a context whose cause is the exit status that a shell would show for the signal.
func untilSignal(parent context.Context) (context.Context, func()) {
	// A reader that has gone is the command's to notice.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		select {
		case received := <-signals:
			cancel(exitStatus(128 + int(received.(syscall.Signal))))
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}
