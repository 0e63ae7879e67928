package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/term"
)

func completeWords(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveKeepOrder)
}

// onlyFirst is for a command that takes one argument.
func onlyFirst(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, prefix)
	}
}

// completeCards offers archived cards only once a prefix has been typed.
func (a *app) completeCards(
	cmd *cobra.Command, _ []string, prefix string,
) (choices []string, _ cobra.ShellCompDirective) {
	if session, err := a.session(api.Read); err == nil {
		// A board that cannot be read offers nothing; the command itself will say why.
		_ = session.Board().Read(cmd.Context(), func(tx *board.Tx) error {
			cards, err := tx.Cards(board.Filter{
				Summary: true, Unarchived: prefix == "", Where: "instr(id, ?) = 1", Args: []any{prefix},
			})
			for _, card := range cards {
				choices = append(choices, cobra.CompletionWithDesc(term.Clean(card.ID), term.Clean(card.Status+": "+card.Title)))
			}
			return err
		})
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeBoards(
	cmd *cobra.Command, _ []string, prefix string,
) (choices []string, _ cobra.ShellCompDirective) {
	var view render.Outcome
	if session, err := a.session(api.Read); err == nil {
		if result, err := session.Call(cmd.Context(), "workboard.boards.list", nil); err == nil {
			view, _ = render.ReadOutcome(result)
		}
	}
	for _, board := range view.Boards {
		if strings.HasPrefix(board.ID, prefix) {
			choices = append(choices, cobra.CompletionWithDesc(term.Clean(board.ID), term.Clean(board.Name)))
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}

// completeAgents offers the words, then each configured agent's id behind a label.
func (a *app) completeAgents(label string, words ...string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, prefix string) (choices []string, _ cobra.ShellCompDirective) {
		all := append([]string{}, words...)
		// An installation that cannot be read offers no agent; the command itself will say why.
		if in, err := openclaw.Open(cmd.Context(), a.location(), ""); err == nil {
			defer in.Close()
			if in.Config != nil {
				for _, agent := range in.Config.Roster {
					all = append(all, label+term.Clean(agent.ID))
				}
			}
		}
		for _, choice := range all {
			if strings.HasPrefix(choice, prefix) {
				choices = append(choices, choice)
			}
		}
		return choices, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}
