package main

import (
	"encoding/json"
	"errors"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/report"
)

func newCheckCommand(a *app) *cobra.Command {
	var options gate.Options
	var agent string
	cmd := &cobra.Command{
		Use:   "check [CARD...]",
		Short: "Say whether cards may start a worker, and every reason why not",
		Long: `Judges the cards named by id or unique id prefix, or else every unarchived ready card.
It starts nothing and changes nothing. It exits 1 when a card is denied.`,
		Example: `  remit check                 every ready card
  remit check 101c --explain  one card, with its authorities and each check
  remit check --agent main    can this agent take confined work?`,
		RunE: func(cmd *cobra.Command, cards []string) (err error) {
			// Compiling the policy makes short-lived garbage, and the process ends soon after.
			debug.SetGCPercent(800)
			options.StateDir, options.Profile = a.stateDir, a.profile
			var result gate.Report
			switch {
			case !cmd.Flags().Changed("agent"):
				result, err = gate.Check(cmd.Context(), options, cards...)
			case len(cards) == 0:
				result, err = gate.CheckAgent(cmd.Context(), options, agent)
			default:
				err = errors.New("give cards or --agent, not both")
			}
			if err != nil {
				return err
			}
			a.note(result.Notes...)
			if options.Input {
				return printInputs(a, result, len(cards) == 1 || agent != "")
			}
			if err := a.print(result, func(w io.Writer) { report.Check(w, result) }); err != nil || result.Allowed() {
				return err
			}
			return errFindings
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.As, "as", "operator.write", "the `caller` who would dispatch: operator.read, operator.write, operator.admin or agent:ID")
	flags.StringVar(&agent, "agent", "", "judge a restricted scratch card of the agent with this `id`")
	addPathMapFlag(cmd, &options.PathMap)
	flags.BoolVar(&options.Input, "input", false, "print the facts that the policy sees instead of a verdict: an object for one named card, else an array")
	flags.BoolVar(&options.Explain, "explain", false, "show the stored, the caller's and the effective authority, and each check made")
	return cmd
}

func printInputs(a *app, result gate.Report, one bool) error {
	inputs := make([]json.RawMessage, len(result.Decisions))
	for i, decision := range result.Decisions {
		inputs[i] = decision.Input
	}
	if one {
		return a.printJSON(inputs[0])
	}
	return a.printJSON(inputs)
}
