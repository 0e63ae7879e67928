package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/render"
)

type cardList struct {
	Cards []*board.Card `json:"cards"`
}

func newListCommand(a *app) *cobra.Command {
	var boardID, status, agent string
	var archived bool
	cmd := &cobra.Command{
		Use: "list", Short: "List cards", Args: cobra.NoArgs,
		Long: "Lists cards by status, position and age. As in OpenClaw, --json always includes archived cards.",
	}
	flags := cmd.Flags()
	flags.StringVar(&boardID, "board", "", "only this `board`")
	flags.StringVar(&status, "status", "", "only this `status`")
	flags.StringVar(&agent, "agent", "", "only cards assigned to this `agent`")
	flags.BoolVar(&archived, "include-archived", false, "also list archived cards")
	_ = cmd.RegisterFlagCompletionFunc("status", completeWords(board.Statuses...))
	return a.boardCommand(cmd, api.Write, func(cmd *cobra.Command, session *api.Session, _ []string) (err error) {
		filter := board.Filter{Agent: agent, Unarchived: !a.json && !archived, Summary: !a.json}
		filter.Board, err = (board.OnBoard{BoardID: boardID}).Board()
		if err != nil {
			return err
		}
		if status != "" {
			filter.Statuses = []string{status}
			if !slices.Contains(board.Statuses, status) {
				a.note(fmt.Sprintf("%q is none of the statuses %s", status, strings.Join(board.Statuses, ", ")))
			}
		}
		var list cardList
		if err := session.Board().Read(cmd.Context(), func(tx *board.Tx) error {
			list.Cards, err = tx.Cards(filter)
			return err
		}); err != nil {
			return err
		}
		if a.json {
			return a.streamBoard(list)
		}
		return a.print(nil, func(w io.Writer) { render.Cards(w, list.Cards...) })
	})
}
