package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/term"
)

type shownCard struct {
	Card *board.Card `json:"card"`
	Kept *board.Kept `json:"kept,omitzero"`
}

func newShowCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "show CARD", Short: "Show one card and its notes", Args: cobra.ExactArgs(1)}
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.completeCards(cmd, args, prefix)
	}
	details := cmd.Flags().Bool(
		"details", false, "also show its workspace, claim, links, comments, proof, files and history",
	)
	wantsKept := cmd.Flags().Bool("kept", false, "also show what was pushed off the full card, in the JSON too")
	return a.boardCommand(cmd, api.Write, func(cmd *cobra.Command, session *api.Session, args []string) error {
		var card *board.Card
		var kept board.Kept
		if err := session.Board().Read(cmd.Context(), func(tx *board.Tx) error {
			id, err := tx.Resolve(args[0])
			if err != nil {
				return err
			}
			card, err = tx.Card(id)
			if err != nil {
				return err
			}
			kept, err = tx.Kept(card, board.AllKept)
			return err
		}); err != nil {
			return err
		}
		d := session.Dispatcher()
		// Standard output is OpenClaw's, which has no place for this.
		if failure := d.Failure(cmd.Context(), card); failure != "" {
			a.note("its run failed: " + failure)
		}
		result := shownCard{Card: card}
		showsKept := *wantsKept || *details && !a.json
		if showsKept {
			result.Kept = &kept
		} else if kept.Count > 0 {
			a.note("the card had no room for " + term.Count(kept.Count, "item") + ", which --kept shows")
		}
		return a.printBoard(result, func(w io.Writer) {
			render.Card(w, card)
			if *details {
				render.CardDetails(w, card, d.Attempts(cmd.Context(), card), a.onKernel(cmd.Context(), card))
			}
			if showsKept {
				render.Kept(w, kept)
			}
		})
	})
}
