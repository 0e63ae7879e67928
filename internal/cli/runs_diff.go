package cli

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/runs/diff"
	"github.com/remit/remit/internal/term"
)

func newRunsDiffCommand(a *app) *cobra.Command {
	var options diff.Options
	cmd := &cobra.Command{
		Use:   "diff RUN [PATH...]",
		Short: "Show what a run did to its files",
		Long: `Prints a unified diff that git apply and patch -p1 accept. RUN is either of a run's ids, or the start of
one. What a patch cannot hold, such as a content that was not kept, is a line that begins with #.
Of a file that looks secret it shows only that it changed. It changes nothing.`,
		Example: `  remit runs diff 3fa85c01d2
  remit runs diff 3fa85c01d2 .env --show-secrets`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeRuns,
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Paths = args[1:]
			return a.diffRun(cmd.Context(), args[0], options)
		},
	}
	cmd.Flags().BoolVar(&options.ShowSecrets, "show-secrets", false, "also show the files that look secret")
	return cmd
}

func (a *app) diffRun(ctx context.Context, name string, options diff.Options) error {
	state, err := a.stateAsOwner()
	if err != nil {
		return err
	}
	book, err := runs.OpenBook(ctx, state)
	if err != nil {
		return err
	}
	defer book.Close()
	file, err := book.Find(name)
	if err != nil {
		return err
	}
	options.Location, options.Dir = a.location(), state.WorkDir
	changes, err := diff.Of(ctx, book, file, options)
	if err != nil {
		return err
	}
	for _, path := range changes.Unmatched {
		a.note("the run has no change recorded at " + path)
	}
	shown := 0
	err = a.print(changes, func(w io.Writer) { shown = render.Patch(w, changes, term.Attached(os.Stdout)) })
	if !a.json {
		if shown == 0 && len(options.Paths) == 0 {
			a.note("the run has no change recorded")
		}
		a.note(changes.Uncertain...)
	}
	return cmp.Or(err, ctx.Err())
}
