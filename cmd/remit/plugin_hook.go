package main

import (
	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/plugin"
)

func newPluginHookCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Answer one request of the plugin",
		Long: `The plugin runs this, with one JSON request on stdin. It exits 0 whenever it has an answer,
a refusal included.`,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			request, err := plugin.ReadHookRequest(cmd.InOrStdin())
			if err != nil {
				return err
			}
			answer, err := plugin.Hook(cmd.Context(), request, a.location())
			if err != nil {
				return err
			}
			return a.printJSON(answer)
		},
	}
}
