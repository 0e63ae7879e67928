package cli

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/plugin/install"
	"github.com/remit/remit/internal/render"
)

func newPluginInstallCommand(a *app) *cobra.Command {
	var given install.Settings
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Write the plugin and add it to OpenClaw's config",
		Long: `Shows the change, asks if it runs on a terminal, keeps a copy of the config, and edits it in place.
Run it where the Gateway runs. Run again, it keeps each setting that is not given.
It exits 1 when the config has to be changed by hand, or keeps the plugin from loading.`,
		Example: `  remit plugin install --mode observe  record verdicts and block nothing
  remit plugin install --mode enforce`,
	}
	flags := cmd.Flags()
	flags.StringVar(
		&given.Mode, "mode", "", "the `mode`: enforce, or observe to block nothing (default: as installed, else enforce)",
	)
	flags.StringVar(
		&given.Binary, "binary", "", "`path` of the remit that the Gateway runs (default: as installed, else this one)",
	)
	flags.StringArrayVar(
		&given.PathMap, "path-map", nil,
		"a `HOST=GATEWAY` pair of paths, for a Gateway that runs in a container (repeatable); they replace the stored "+
			"pairs, and '' clears those",
	)
	return a.planCommand(cmd, func(ctx context.Context, in *openclaw.Installation) (*install.Plan, error) {
		given.PathMap = slices.DeleteFunc(given.PathMap, func(pair string) bool { return pair == "" })
		return install.PlanInstall(ctx, in, given)
	})
}

func newPluginUninstallCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take the plugin out of OpenClaw's config and remove its files",
		Long: `Shows the change, asks if it runs on a terminal, keeps a copy of the config, and takes out
what install added. The decision record stays.
It refuses while an agent is confined, since the plugin is that agent's sandbox: run remit confine --undo first.
It exits 1 when it refuses, or the config has to be changed by hand.`,
	}
	return a.planCommand(cmd, func(_ context.Context, in *openclaw.Installation) (*install.Plan, error) {
		return install.PlanUninstall(in)
	})
}

// planCommand makes cmd show a plan and carry it out.
func (a *app) planCommand(
	cmd *cobra.Command, prepare func(context.Context, *openclaw.Installation) (*install.Plan, error),
) *cobra.Command {
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	dryRun := cmd.Flags().Bool("dry-run", false, "show the change and make none")
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*dryRun {
			a.tidyConfig(cmd.Context())
		}
		in, err := openclaw.Open(cmd.Context(), a.location(), "")
		if err != nil {
			return err
		}
		defer in.Close()
		plan, err := prepare(cmd.Context(), in)
		if err != nil {
			return err
		}
		a.note(slices.Concat(in.Notes, plan.Notes)...)
		preview := a.stdout
		if a.json {
			preview = a.stderr
		}
		render.Plan(preview, plan)
		work := !*dryRun && (len(plan.Files) > 0 || !plan.Empty() && plan.ByHand == "")
		declined := work && !*yes && !a.consents(cmd.Context())
		if work && !declined {
			told := len(plan.Notes)
			if err := plan.Apply(cmd.Context()); err != nil {
				return err
			}
			a.note(plan.Notes[told:]...)
		}
		result := struct {
			*install.Plan
			Commands []string `json:"commands"`
		}{plan, render.CommandsByHand(a.shell(), plan)}
		unfinished := declined || plan.ByHand != "" || len(plan.Obstacles) > 0 || len(plan.Confined) > 0
		return a.report(result, unfinished, func(w io.Writer) { render.PlanOutcome(w, a.shell(), plan) })
	}
	return cmd
}
