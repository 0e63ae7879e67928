package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/internal/workboard"
)

type archivedCards struct {
	DryRun bool              `json:"dryRun"`
	Cards  []*workboard.Card `json:"cards"`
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
	return a.boardCommand(cmd, ops.Write, func(cmd *cobra.Command, session *ops.Session, _ []string) error {
		before, err := parseSince(*age, time.Now())
		if err != nil || before.IsZero() {
			return fmt.Errorf("--older-than %q is neither an age (12h, 7d) nor a time (2026-10-01)", *age)
		}
		if result.Cards, err = session.ArchiveDone(cmd.Context(), *board, before, result.DryRun); err != nil {
			return err
		}
		return a.printBoard(result, func(w io.Writer) {
			writeCardLines(w, result.Cards...)
			verb := "archived"
			if result.DryRun {
				verb = "would archive"
			}
			fmt.Fprintln(w, verb, term.Count(len(result.Cards), "card"))
		})
	})
}
