package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/decisions"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/plugin"
	"github.com/remit/remit/internal/report"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/policy"
)

func newPluginInstallCommand(a *app) *cobra.Command {
	var given plugin.Settings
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
	flags.StringVar(&given.Mode, "mode", "", "`enforce`, or observe to block nothing (default: as installed, else enforce)")
	flags.StringVar(&given.Binary, "binary", "", "`path` of the remit that the Gateway runs (default: as installed, else this one)")
	flags.StringArrayVar(&given.PathMap, "path-map", nil, "`HOST=GATEWAY`: a folder's path on the engine's host and in the Gateway's container; repeatable, '' for none")
	return a.planCommand(cmd, func(ctx context.Context, in *openclaw.Installation) (*plugin.Plan, error) {
		given.PathMap = slices.DeleteFunc(given.PathMap, func(pair string) bool { return pair == "" })
		return plugin.PlanInstall(ctx, in, given)
	})
}

func newPluginUninstallCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take the plugin out of OpenClaw's config and remove its files",
		Long: `Undoes install in the same way. The decision record stays.
It exits 1 when the config has to be changed by hand.`,
	}
	return a.planCommand(cmd, func(_ context.Context, in *openclaw.Installation) (*plugin.Plan, error) {
		return plugin.PlanUninstall(in)
	})
}

// planCommand makes cmd show a plan and carry it out.
func (a *app) planCommand(cmd *cobra.Command, prepare func(context.Context, *openclaw.Installation) (*plugin.Plan, error)) *cobra.Command {
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	dryRun := cmd.Flags().Bool("dry-run", false, "show the change and make none")
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		in, err := openclaw.Open(cmd.Context(), openclaw.Location{StateDir: a.stateDir, Profile: a.profile}, "")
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
		writePlan(preview, plan)
		work := !*dryRun && (len(plan.Files) > 0 || !plan.Empty() && plan.ByHand == "")
		declined := work && !*yes && !a.consents(cmd.Context())
		if work && !declined {
			if err := plan.Apply(); err != nil {
				return err
			}
		}
		result := planResult{Plan: plan, Commands: commandsByHand(plan)}
		if err := a.print(result, result.write); err != nil {
			return err
		}
		if declined || plan.ByHand != "" || len(plan.Obstacles) > 0 {
			return errFindings
		}
		return nil
	}
	return cmd
}

// consents asks on a terminal. Elsewhere, running the command was the consent.
func (a *app) consents(ctx context.Context) bool {
	if fd := os.Stdin.Fd(); !isatty.IsTerminal(fd) && !isatty.IsCygwinTerminal(fd) {
		return true
	}
	fmt.Fprint(a.stderr, "Go ahead? [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no line is a no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return false
	case line := <-answer:
		return line == "y" || line == "yes"
	}
}

// writePlan shows only remit's own keys: the config's other lines can hold secrets.
func writePlan(w io.Writer, plan *plugin.Plan) {
	if len(plan.Files) > 0 {
		verb := "write"
		if plan.Settings == nil {
			verb = "remove"
		}
		fmt.Fprintf(w, "%s\n  %s %s\n", term.Bold(term.Clean(plan.Dir)), verb, term.Clean(strings.Join(plan.Files, ", ")))
	}
	file := ""
	for _, change := range plan.Changes {
		if change.File != file {
			file = change.File
			fmt.Fprintln(w, term.Bold(term.Clean(file)))
		}
		switch {
		case file == "":
		case change.Value == nil:
			fmt.Fprintln(w, "  remove", change.Key)
		default:
			fmt.Fprintln(w, "  set", change.Key, "=", term.Clean(string(change.Value)))
		}
	}
}

func commandsByHand(plan *plugin.Plan) []string {
	commands := []string{}
	for _, change := range plan.Changes {
		setting := policy.Setting{Path: policy.Key(change.Key), Value: change.Value}
		switch last := len(change.Key) - 1; {
		case plan.ByHand == "":
		case change.Value == nil:
			commands = append(commands, "openclaw config unset "+shellescape.Quote(change.Key.String()))
		case change.Key[last] == 0: // the list may not exist
			commands = append(commands, report.ConfigCommand(policy.Setting{Path: setting.Path[:last], Value: []json.RawMessage{change.Value}}))
		default:
			commands = append(commands, report.ConfigCommand(setting))
		}
	}
	return commands
}

type planResult struct {
	*plugin.Plan
	Commands []string `json:"commands"` // that make the changes by hand
}

func (r planResult) write(w io.Writer) {
	for _, path := range r.Copies {
		fmt.Fprintln(w, "Kept a copy:", term.Clean(path))
	}
	switch {
	case r.ByHand != "":
		fmt.Fprintf(w, "%s: %s.\nMake these changes, in this order or in the config's source, then run this command again:\n  %s\n",
			term.Warn("The config is unchanged"), term.Clean(r.ByHand), strings.Join(r.Commands, "\n  "))
	case r.Empty() && r.Settings == nil:
		fmt.Fprintln(w, "The plugin is not installed.")
	case r.Empty():
		fmt.Fprintf(w, "Already installed, in %s mode.\n", r.Settings.Mode)
	case !r.Applied:
		fmt.Fprintln(w, "Nothing was changed.")
	case r.Settings == nil:
		fmt.Fprintln(w, "Uninstalled. The decision record stays. Restart the Gateway if it does not reload its config.")
	default:
		fmt.Fprintf(w, "Installed, in %s mode. Restart the Gateway, then prove it: remit plugin status\n", r.Settings.Mode)
	}
	if r.Settings != nil && r.Settings.Mode == decisions.ModeObserve {
		fmt.Fprintln(w, "Observe mode blocks nothing. To block: remit plugin install --mode enforce")
	}
	for _, obstacle := range r.Obstacles {
		fmt.Fprintf(w, "%s %s\n", term.Bad("Not in force:"), obstacle)
	}
}
