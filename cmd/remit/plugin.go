package main

import "github.com/spf13/cobra"

func newPluginCommand(a *app) *cobra.Command {
	cmd := commandGroup("plugin", "Enforce the gate inside the Gateway")
	cmd.Long = `The plugin makes the Gateway ask remit before a card's worker calls its model,
whoever dispatched the card.`
	cmd.AddCommand(newPluginInstallCommand(a), newPluginUninstallCommand(a))
	cmd.AddCommand(newPluginStatusCommand(a), newPluginHookCommand(a))
	return cmd
}
