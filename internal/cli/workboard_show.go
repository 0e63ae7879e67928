package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/render"
)

func newShowCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "show CARD", Short: "Show one card and its notes", Args: cobra.ExactArgs(1)}
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.completeCards(cmd, args, prefix)
	}
	details := cmd.Flags().Bool("details", false, "also show its workspace, claim, links, comments, proof, files and history")
	return a.boardCommand(cmd, api.Write, func(cmd *cobra.Command, session *api.Session, args []string) error {
		var card *board.Card
		if err := session.Board().Read(cmd.Context(), func(tx *board.Tx) error {
			id, err := tx.Resolve(args[0])
			if err != nil {
				return err
			}
			card, err = tx.Card(id)
			return err
		}); err != nil {
			return err
		}
		d := session.Dispatcher()
		// Standard output is OpenClaw's, which has no place for this.
		if failure := d.Failure(cmd.Context(), card); failure != "" {
			a.note("its run failed: " + failure)
		}
		return a.printBoard(api.CardResult{Card: card}, func(w io.Writer) {
			render.Card(w, card)
			if *details {
				render.CardDetails(w, card, d.Attempts(cmd.Context(), card))
			}
		})
	})
}
