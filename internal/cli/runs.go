package cli

import (
	"errors"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/term"
)

func newRunsCommand(a *app) *cobra.Command {
	var filter runs.Filter
	var since string
	cmd := &cobra.Command{
		Use:   "runs [CARD]",
		Short: "Show who changed which files, newest run first",
		Long: `Lists the runs of cards, the turns in which a bound agent changed something, and the undos. Each has
its session, what started and bounded it, its tool calls, and the files, commits and branches that it
changed. With --path it also names the runs that could have written there unwatched.
It changes nothing. It exits 1 while a listed run has left something that Git or OpenClaw would run on
the host, unless that finding is suppressed.`,
		Example: `  remit runs
  remit runs --path .github/CODEOWNERS  who changed this file
  remit runs --agent main --since 2h
  remit runs 101c --json                the runs of one card`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: onlyFirst(a.completeCards),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if filter.Limit < 0 {
				return errors.New("--limit is a count, or 0 for all")
			}
			if cmd.Flags().Changed("path") && filter.Path == "" {
				return errors.New("--path is empty; name a file or a folder")
			}
			if len(args) == 1 {
				filter.Card = args[0]
			}
			filter.Since, err = param.ParseMoment("--since", since, time.Now())
			if err != nil {
				return err
			}
			return a.listRuns(cmd, filter)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&filter.Path, "path", "", "only runs that changed this `path`, or something in it")
	flags.StringVar(&filter.Agent, "agent", "", "only the runs of this `agent`")
	flags.StringVar(&since, "since", "", "only runs that had not ended by this `time`: 90m, 7d or 2026-10-01")
	flags.StringVar(&filter.Run, "run", "", "only the run with this `id`")
	flags.IntVar(
		&filter.Limit, "limit", 50, "show at most this `number` of runs, and any older one with a finding; 0 for all",
	)
	cmd.AddCommand(newRunsDiffCommand(a), newRunsUndoCommand(a))
	return cmd
}

func (a *app) listRuns(cmd *cobra.Command, filter runs.Filter) error {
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
	return a.report(listing, listing.Open() > 0, func(w io.Writer) { render.Runs(w, a.shell(), listing) })
}

// completeRuns offers the newest runs that changed something.
func (a *app) completeRuns(
	_ *cobra.Command, args []string, prefix string,
) (choices []string, _ cobra.ShellCompDirective) {
	const offered = 50
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	var files []record.RunFile
	if state, err := statedir.Locate(a.location()); err == nil {
		files, _, _ = record.Runs(state) // the command itself will say why there are none
	}
	for _, file := range files {
		run := file.Run
		if len(choices) < offered && len(run.Changed) > 0 && strings.HasPrefix(run.ID, prefix) {
			about := run.StartedAt.Local().Format(time.DateTime) + " " + run.SessionKey
			choices = append(choices, cobra.CompletionWithDesc(run.ID, term.Clean(about)))
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
