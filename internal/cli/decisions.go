package cli

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/term"
)

func newDecisionsCommand(a *app) *cobra.Command {
	var filter record.Filter
	var denied, allowed, follow bool
	var since, until string
	cmd := &cobra.Command{
		Use:   "decisions [ID]",
		Short: "List the refused calls and the verdicts on cards, newest first",
		Long: `Lists every verdict that the plugin got on a run, the tool calls that it refused in one, and the
cards that a dispatch could not start. A refusal that is repeated is listed once.
A refused call has its session, its paths, and the line that would allow it or else the next step.
With --denied, it also groups all the refused calls by agent and folder, each with the line that would allow it.
Given a decision's id, or the start of it, it shows that one in full.
It changes nothing, and exits 1 only when no decision has that id.`,
		Example: `  remit decisions --denied --since 24h
  remit decisions --card 101c
  remit decisions 5f0c2a9e41b7d386  the decision that a blocked card names`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			switch {
			case len(args) == 1 && filter.ID != "":
				return errors.New("give the id once")
			case denied && allowed:
				return errors.New("give --denied or --allowed, not both")
			case filter.Limit < 0:
				return errors.New("--limit is a count, or 0 for all")
			case len(args) == 1:
				filter.ID = args[0]
			}
			if denied || allowed {
				filter.Allow = &allowed
			}
			filter.Since, err = param.ParseMoment("--since", since, time.Now())
			if err != nil {
				return err
			}
			filter.Until, err = param.ParseMoment("--until", until, time.Now())
			if err != nil {
				return err
			}
			if follow {
				return a.followDecisions(cmd, filter)
			}
			return a.listDecisions(cmd, filter)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&filter.ID, "id", "", "the decision whose id starts with this `prefix`")
	flags.StringVar(&filter.Card, "card", "", "only cards whose id starts with this `prefix`")
	flags.StringVar(&filter.Agent, "agent", "", "only the agent with this `id`")
	flags.StringVar(&filter.Session, "session", "", "only the session with this `key`")
	flags.StringVar(&filter.Run, "run", "", "only the run with this `runId`")
	flags.StringVar(&filter.Caller, "caller", "", "only this `caller`, such as operator.write or unknown")
	flags.StringVar(&filter.Code, "code", "", "only with this reason or warning `code`, or family such as sandbox")
	flags.BoolVar(&denied, "denied", false, "only denials")
	flags.BoolVar(&allowed, "allowed", false, "only verdicts that allow")
	flags.StringVar(&since, "since", "", "only since this `time`: 90m, 7d, 2026-10-01 or 2026-10-01T08:00:00Z")
	flags.StringVar(&until, "until", "", "only before this `time`, given as for --since")
	flags.BoolVarP(
		&follow, "follow", "f", false, "go on printing decisions as they come, oldest first; with --json, one on each line",
	)
	flags.IntVar(&filter.Limit, "limit", 50, "show at most this `number` of decisions; 0 for all")
	return cmd
}

func (a *app) listDecisions(cmd *cobra.Command, filter record.Filter) error {
	state, err := statedir.Locate(a.location())
	if err != nil {
		return err
	}
	listing, err := record.ListGrouped(cmd.Context(), state, filter)
	if err != nil {
		return err
	}
	if listing.Damaged > 0 {
		a.note("passed over " + term.Count(listing.Damaged, "damaged line") + " of the record")
	}
	if listing.More {
		a.note("there are older decisions; --limit 0 lists all")
	}
	byID := filter.ID != ""
	return a.report(listing, byID && len(listing.Decisions) == 0, func(w io.Writer) {
		render.Records(w, a.shell(), listing.Decisions, byID)
		render.RefusalGroups(w, listing.Groups)
	})
}

func (a *app) followDecisions(cmd *cobra.Command, filter record.Filter) error {
	state, err := statedir.Locate(a.location())
	if err != nil {
		return err
	}
	ctx := cmd.Context()
	if !filter.Until.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, max(time.Until(filter.Until), 0)+time.Second)
		defer cancel()
	}
	a.printed = true
	return record.Follow(ctx, state, filter, func(r record.Record) error {
		return render.RecordLine(a.stdout, r.Explain(state.Shell()), a.json)
	})
}
