package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/remit/remit/doctor"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/plugin/hook"
	"github.com/remit/remit/internal/render"
)

func newPluginCommand(a *app) *cobra.Command {
	cmd := commandGroup("plugin", "Enforce the grants and the gate inside the Gateway")
	cmd.Long = `The plugin makes the Gateway ask remit before each tool call of an agent that the grants bind.
It also asks before a card's worker gets a sandbox or calls its model, whoever dispatched the card,
and again before each of the worker's tool calls.`
	cmd.AddCommand(newPluginInstallCommand(a), newPluginUninstallCommand(a))
	cmd.AddCommand(newPluginStatusCommand(a), newPluginHookCommand(a), newPluginDoctorCommand(a))
	return cmd
}

func newPluginHookCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:    "hook",
		Short:  "Answer the plugin",
		Long:   "The plugin runs this, with a JSON request on each line of stdin.",
		Hidden: true,
		Args:   cobra.NoArgs,
	}
	stay := cmd.Flags().Bool("stay", false, "answer a request on each line, until stdin ends")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*stay {
			return errors.New("this plugin is from an earlier remit; run " + a.shell().Remit("plugin install"))
		}
		a.printed = true
		signal.Reset() // an interrupt must not leave it waiting for its input
		return hook.Serve(cmd.Context(), cmd.InOrStdin(), a.stdout, a.location())
	}
	return cmd
}

func newPluginDoctorCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:    "doctor",
		Short:  "Answer OpenClaw's doctor",
		Long:   "The plugin runs this inside openclaw doctor --fix. It stops when stdin ends, and so with OpenClaw.",
		Hidden: true,
		Args:   cobra.NoArgs,
	}
	fix := cmd.Flags().Bool("fix", false, "back up, then migrate")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		ctx, cancel := context.WithCancel(cmd.Context())
		defer cancel()
		go func() {
			_, _ = io.Copy(io.Discard, cmd.InOrStdin())
			cancel()
		}()
		options := doctor.Options{
			StateDir: a.stateDir, Profile: a.profile, Environ: append(os.Environ(), statedir.InsideDoctor+"=1"),
		}
		var fixed doctor.Report
		if *fix {
			fixed, err = doctor.Fix(ctx, options)
			if err != nil {
				return err
			}
		}
		report, err := doctor.Check(ctx, options)
		if err != nil {
			return err
		}
		if *fix {
			report.Migration = fixed.Migration
		}
		return a.printJSON(render.ForOpenClaw(a.shell(), report))
	}
	return cmd
}
