package main

import "github.com/spf13/cobra"

func newPluginCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plugin",
		Short: "Enforce the gate inside the Gateway",
		Long: `The plugin makes the Gateway ask remit before a card's worker calls its model,
whoever dispatched the card.`,
		// Without these, a mistyped subcommand would exit 0.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newPluginInstallCommand(a), newPluginUninstallCommand(a))
	cmd.AddCommand(newPluginStatusCommand(a), newPluginHookCommand(a))
	return cmd
}
