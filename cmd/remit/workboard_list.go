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
