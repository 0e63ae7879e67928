package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/narrow"
	"github.com/remit/remit/internal/render"
)

func newNarrowCommand(a *app) *cobra.Command {
	var choice narrow.Choice
	var all, yes bool
	var as string
	cmd := &cobra.Command{
		Use:   "narrow [CARD...]",
		Short: "Give cards the least authority with which they can still run",
		Long: `Restricts each chosen card to its agent's workspace. A card that this would break, or that is running,
is left and listed with the reason. It never widens an authority, and works beside a running Gateway.

It shows the plan, asks, and backs the board up. remit undo takes the change back.
It exits 1 when a card is left, or nothing was agreed to.`,
		Example: `  remit workboard narrow --all
  remit workboard narrow --code authority.unknown --board ops --yes`,
		RunE: func(cmd *cobra.Command, ids []string) error {
			choice.IDs = ids
			if !all && len(ids) == 0 && choice.Board+choice.Agent+choice.Code == "" {
				return errors.New("name cards, or give --board, --agent, --code or --all")
			}
			session, err := a.session(as)
			if err != nil {
				return err
			}
			if err := session.MayWrite(cmd.Context(), "workboard narrow"); err != nil {
				return a.asRefusal(err)
			}
			plan, err := narrow.PlanCards(cmd.Context(), a.location(), choice)
			if err != nil {
				return err
			}
			work := len(plan.Narrowed) > 0
			if !work && len(plan.Left)+plan.Already == 0 {
				a.note("no card matches")
			}
			if work && a.agrees(cmd.Context(), yes, func(w io.Writer) { render.CardPlan(w, plan) }) {
				if err := plan.Apply(cmd.Context()); err != nil {
					return err
				}
			}
			return a.report(plan, len(plan.Left) > 0 || work && !plan.Applied, func(w io.Writer) {
				render.Narrowed(w, a.shell(), plan)
			})
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&all, "all", false, "every unarchived card")
	flags.StringVar(&choice.Board, "board", "", "only the cards of the board with this `id`")
	flags.StringVar(&choice.Agent, "agent", "", "only the cards of the agent with this `id`")
	flags.StringVar(
		&choice.Code, "code", "", "only the cards for which remit check gives this `code`, such as authority.unknown",
	)
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask")
	addCallerFlag(cmd, &as, "operator.write")
	addPathMapFlag(cmd, &choice.PathMap)
	return cmd
}
