package main

import (
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/ops"
	"github.com/remit/remit/internal/workboard"
)

type cardList struct {
	Cards []*workboard.Card `json:"cards"`
}

func newListCommand(a *app) *cobra.Command {
	var board, status, agent string
	var archived bool
	cmd := &cobra.Command{
		Use: "list", Short: "List cards", Args: cobra.NoArgs,
		Long: "Lists cards by status, position and age. As in OpenClaw, --json always includes archived cards.",
	}
	flags := cmd.Flags()
	flags.StringVar(&board, "board", "", "only this `board`")
	flags.StringVar(&status, "status", "", "only this `status`")
	flags.StringVar(&agent, "agent", "", "only cards assigned to this `agent`")
	flags.BoolVar(&archived, "include-archived", false, "also list archived cards")
	_ = cmd.RegisterFlagCompletionFunc("board", a.completeBoards)
	_ = cmd.RegisterFlagCompletionFunc("status", completeWords(workboard.Statuses...))
	return a.boardCommand(cmd, ops.Write, func(cmd *cobra.Command, session *ops.Session, _ []string) (err error) {
		filter := workboard.Filter{Agent: agent, Unarchived: !a.json && !archived, Summary: !a.json}
		if filter.Board, err = (workboard.Input{"boardId": board}).Board(); err != nil {
			return err
		}
		if status != "" {
			filter.Statuses = []string{status}
			if !slices.Contains(workboard.Statuses, status) {
				a.note(fmt.Sprintf("%q is none of the statuses %s", status, strings.Join(workboard.Statuses, ", ")))
			}
		}
		var list cardList
		debug.SetGCPercent(400) // nearly all that a list allocates lives until it ends
		if err := session.Board().Read(cmd.Context(), func(tx *workboard.Tx) error {
			list.Cards, err = tx.Cards(filter)
			return err
		}); err != nil {
			return err
		}
		if a.json {
			return a.streamBoard(list)
		}
		return a.print(nil, func(w io.Writer) { writeCardLines(w, list.Cards...) })
	})
}

// streamBoard prints a result that may hold the whole board as JSON.
func (a *app) streamBoard(result any) error {
	a.printed = true
	return workboard.WriteIndented(a.stdout, result)
}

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
