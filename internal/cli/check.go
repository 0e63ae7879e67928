package cli

import (
	"context"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/narrow"
	"github.com/remit/remit/internal/render"
)

func newCheckCommand(a *app) *cobra.Command {
	var options gate.Options
	var agents []string
	var allAgents, apply, yes bool
	cmd := &cobra.Command{
		Use:   "check [CARD...]",
		Short: "Say whether cards may start a worker, and every reason why not",
		Long: `Judges the cards named by id or unique id prefix, or else every unarchived ready card.
It starts nothing, and exits 1 when a card is denied.

It changes nothing without --apply. With that it shows the config changes that cure the denials and what
else they do, asks, keeps a copy of the config, edits it in place, and judges again. It makes no change
that would stop an agent that can run today. remit undo takes the change back.`,
		Example: `  remit check                 every ready card
  remit check 101c --explain  one card, with its authorities and each check
  remit check --agent main    can this agent take confined work?
  remit check --all-agents --apply   make every agent fit for it
  remit check --openclaw-version 2026.9.6   which cards would that release refuse?`,
		RunE: func(cmd *cobra.Command, cards []string) (err error) {
			options.StateDir, options.Profile = a.stateDir, a.profile
			judge := func() (gate.Report, error) {
				if allAgents || len(agents) > 0 {
					return gate.CheckAgents(cmd.Context(), options, agents...)
				}
				return gate.Check(cmd.Context(), options, cards...)
			}
			switch {
			case len(cards) > 0 && (allAgents || len(agents) > 0):
				return errors.New("give cards or --agent, not both")
			case yes && !apply:
				return errors.New("--yes goes with --apply")
			}
			result, err := judge()
			if err != nil {
				return err
			}
			a.note(result.Notes...)
			if options.Input {
				return printInputs(a, result, len(cards) == 1 || len(agents) == 1)
			}
			var plan *narrow.ConfigPlan
			if apply {
				plan, err = a.applyCures(cmd.Context(), options.PathMap, result, yes)
				if err == nil && plan.Applied {
					result, err = judge()
				}
				if err != nil {
					return err
				}
			}
			if !a.json {
				narrow.Reconcile(cmd.Context(), a.location(), result.Decisions)
			}
			return a.report(struct {
				gate.Report
				Apply *narrow.ConfigPlan `json:"apply,omitempty"`
			}{result, plan}, !result.Allowed(), func(w io.Writer) {
				render.Check(w, a.shell(), result, plan, options.OpenClawVersion)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.As, "as", "operator.write",
		"the `caller` who would dispatch: operator.read, operator.write, operator.admin or agent:ID")
	flags.StringArrayVar(&agents, "agent", nil, "judge a restricted scratch card of the agent with this `id` (repeatable)")
	flags.BoolVar(&allAgents, "all-agents", false, "the same, for every agent")
	flags.BoolVar(&apply, "apply", false, "make the config changes that cure the denials")
	flags.BoolVarP(&yes, "yes", "y", false, "with --apply, do not ask")
	addPathMapFlag(cmd, &options.PathMap)
	addReleaseFlag(cmd, &options.OpenClawVersion)
	flags.BoolVar(&options.Input, "input", false,
		"print the facts that the policy sees instead of a verdict: an object for one named card, else an array")
	flags.BoolVar(
		&options.Explain, "explain", false, "show the stored, the caller's and the effective authority, and each check made",
	)
	for _, other := range []string{"input", "openclaw-version"} {
		cmd.MarkFlagsMutuallyExclusive("apply", other)
	}
	cmd.MarkFlagsMutuallyExclusive("agent", "all-agents")
	return cmd
}

func (a *app) applyCures(
	ctx context.Context, pathMap []string, result gate.Report, yes bool,
) (*narrow.ConfigPlan, error) {
	a.tidyConfig(ctx)
	plan, err := narrow.PlanConfig(ctx, a.location(), pathMap, result.Decisions)
	switch {
	case err != nil:
		return nil, err
	case plan.Refusal != "":
		a.note("the config is unchanged: " + plan.Refusal)
	case len(plan.Edits) == 0:
		a.note("no change to the config would cure anything")
	case a.agrees(ctx, yes, func(w io.Writer) { render.ConfigPlan(w, plan) }):
		err = plan.Apply(ctx)
		a.note(plan.Notes...)
	}
	return plan, err
}

func printInputs(a *app, result gate.Report, one bool) error {
	inputs := make([]jsontext.Value, len(result.Decisions))
	for i, decision := range result.Decisions {
		inputs[i] = jsontext.Value(decision.Input)
	}
	if one {
		return a.printJSON(inputs[0])
	}
	return a.printJSON(inputs)
}
