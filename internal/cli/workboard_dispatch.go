package cli

import (
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/render"
)

func dispatchCommands(a *app) []*cobra.Command {
	return []*cobra.Command{
		newDispatchCommand(a), newStartCommand(a), newOpenCommand(a), newCaptureCommand(a), newStopCommand(a),
		newSyncCommand(a),
	}
}

type dispatchRun func(cmd *cobra.Command, d dispatch.Dispatcher, args []string) error

// gatewayCommand gives a command OpenClaw's flags for reaching a Gateway.
func (a *app) gatewayCommand(cmd *cobra.Command, run dispatchRun) *cobra.Command {
	var named gateway.Named
	flags := cmd.Flags()
	flags.StringVar(&named.URL, "url", "",
		"the Gateway's WebSocket `URL`; it must be this state directory's, and gets no stored credential")
	flags.IntVar(&named.Port, "port", 0, "the Gateway's `port`; it must be this state directory's")
	flags.StringVar((*string)(&named.Token), "token", "", "the Gateway's `token`, in place of the stored one")
	flags.StringVar((*string)(&named.Password), "password", "", "the Gateway's `password`, in place of the stored one")
	timeout := flags.Int32("timeout", 30_000, "how long to wait for each answer of the Gateway, in `ms`")
	admin := flags.Bool("admin", false, "the same as --as operator.admin")
	return a.boardCommand(cmd, api.Write, func(cmd *cobra.Command, session *api.Session, args []string) error {
		if *timeout < 1 {
			return errors.New("--timeout must be above 0")
		}
		if *admin {
			if flags.Changed("as") && session.Caller.Kind != gateway.Admin {
				return errors.New("--admin means --as operator.admin, and --as names another caller")
			}
			session.Caller.Kind = gateway.Admin
		}
		d, err := dispatcherOf(cmd, session)
		if err != nil {
			return err
		}
		d.Gateway, d.Timeout = named, time.Duration(*timeout)*time.Millisecond
		return run(cmd, d, args)
	})
}

// dispatcherOf applies --dry-run and --path-map where the command has them, and the caller's scope.
func dispatcherOf(cmd *cobra.Command, session *api.Session) (dispatch.Dispatcher, error) {
	d := session.Dispatcher()
	d.DryRun, _ = cmd.Flags().GetBool("dry-run")
	d.PathMap, _ = cmd.Flags().GetStringArray("path-map")
	if d.DryRun {
		return d, nil
	}
	return d, session.MayWrite(cmd.Context(), cmd.Name())
}

func addGateFlags(cmd *cobra.Command) {
	cmd.Flags().Bool("dry-run", false, "show what would happen, and write nothing")
	addPathMapFlag(cmd, new([]string))
}

func newDispatchCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "dispatch", Short: "Bring statuses up to date, and start the ready cards that the gate allows",
		Args: cobra.NoArgs,
		Long: `First runs the data pass, which starts nothing: it promotes cards whose parents are done
or whose time has come, frees lapsed claims, and blocks cards that are out of time or retries.

Then it picks ready cards by priority, position and age, one for each owner, and has the
Gateway start those that the gate allows. Every ready card is shown as started, refused
or waiting. A refused card is left as it is. It makes the exit status 1 if its turn had come.
A dry run also shows each card's agent and folder.
With no Gateway, only the data pass runs.`,
	}
	var options dispatch.Options
	flags := cmd.Flags()
	flags.StringVar(&options.Board, "board", "", "dispatch only this `board`")
	starts := flags.Int32("max-starts", dispatch.DefaultStarts, "start at most this `number` of workers")
	flags.BoolVar(&options.WaitForReview, "wait-for-review", false, "also skip owners who have a card in review")
	flags.Bool("expect-final", false, "accepted as OpenClaw does; it has no effect on a dispatch")
	_ = flags.MarkHidden("expect-final")
	addGateFlags(cmd)
	return a.gatewayCommand(cmd, func(cmd *cobra.Command, d dispatch.Dispatcher, _ []string) error {
		options.MaxStarts = int(*starts)
		if options.MaxStarts < 1 {
			return errors.New("--max-starts must be above 0")
		}
		report, failed := d.Pass(cmd.Context(), options)
		if report == nil {
			return failed
		}
		if err := errors.Join(failed,
			a.printBoard(report, func(w io.Writer) { render.Pass(w, report, failed) })); err != nil {
			return err
		}
		if len(report.StartFailures) > 0 {
			return errFindings
		}
		return nil
	})
}
