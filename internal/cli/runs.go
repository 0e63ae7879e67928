package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/term"
)

func newRunsCommand(a *app) *cobra.Command {
	var filter runs.Filter
	cmd := &cobra.Command{
		Use:   "runs [CARD]",
		Short: "Show what the workers did, newest first",
		Long: `Shows who dispatched each run, its authority and verdict, its tool calls, and the files that it
added, changed and removed. Of the sessions that have no card, it counts each bound agent's calls.
It changes nothing. It exits 1 while a run has left something that Git or OpenClaw would run on
the host, unless that finding is suppressed.`,
		Example: `  remit runs
  remit runs 101c --json  the runs of one card`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if filter.Limit < 0 {
				return errors.New("--limit is a count, or 0 for all")
			}
			if len(args) == 1 {
				filter.Card = args[0]
			}
			state, err := statedir.Locate(a.location())
			if err != nil {
				return err
			}
			listing, err := audit.Runs(cmd.Context(), state, filter)
			if err != nil {
				return err
			}
			if listing.Damaged > 0 {
				a.note("passed over " + term.Count(listing.Damaged, "damaged file") + " of the record")
			}
			if listing.More {
				a.note("there are older runs; --limit 0 lists all")
			}
			return a.report(listing, listing.Open() > 0, func(w io.Writer) {
				render.Runs(w, a.shell(), listing.Runs)
				render.Tallies(w, listing.WithoutCard)
			})
		},
	}
	cmd.Flags().IntVar(
		&filter.Limit, "limit", 50, "show at most this `number` of runs, and any older one with a finding; 0 for all",
	)
	cmd.AddCommand(newRunsUndoCommand(a))
	return cmd
}
