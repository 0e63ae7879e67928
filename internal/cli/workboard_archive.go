package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/render"
)

type archivedCards struct {
	DryRun bool          `json:"dryRun"`
	Cards  []*board.Card `json:"cards"`
}

func newArchiveDoneCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "archive-done", Short: "Archive the cards that were done long ago", Args: cobra.NoArgs,
		Example: "  remit workboard archive-done --older-than 14d --dry-run",
	}
	var result archivedCards
	age := cmd.Flags().String("older-than", "30d", "only cards completed before this `age` (12h, 7d) or time (2026-10-01)")
	board := cmd.Flags().String("board", "", "only this `board`")
	cmd.Flags().BoolVar(&result.DryRun, "dry-run", false, "list the cards and change nothing")
	return a.boardCommand(cmd, api.Write, func(cmd *cobra.Command, session *api.Session, _ []string) error {
		before, err := param.ParseMoment("--since", *age, time.Now())
		if err != nil || before.IsZero() {
			return fmt.Errorf("--older-than %q is neither an age (12h, 7d) nor a time (2026-10-01)", *age)
		}
		result.Cards, err = session.ArchiveDone(cmd.Context(), *board, before, result.DryRun)
		if err != nil {
			return err
		}
		return a.printBoard(result, func(w io.Writer) { render.Archived(w, result.Cards, result.DryRun) })
	})
}
