package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/workboard"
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
	return a.boardCommand(cmd, ops.Write, func(cmd *cobra.Command, session *ops.Session, args []string) error {
		var card *workboard.Card
		if err := session.Board().Read(cmd.Context(), func(tx *workboard.Tx) error {
			id, err := tx.Resolve(args[0])
			if err == nil {
				card, err = tx.Card(id)
			}
			return err
		}); err != nil {
			return err
		}
		return a.printBoard(ops.CardResult{Card: card}, func(w io.Writer) {
			writeCardLines(w, card)
			writeCardNotes(w, card.Notes)
			if *details {
				writeCardDetails(w, card)
			}
		})
	})
}
