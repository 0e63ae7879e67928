package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/render"
)

func newMetricsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "metrics",
		Short: "Print the refusals and open findings for Prometheus",
		Long: `Prints whether the plugin is in force, the recorded verdicts and refused calls by code, the open
findings and the held records, in the text format of a textfile collector. It changes nothing.`,
		Example: `  remit metrics > remit.tmp && mv remit.tmp remit.prom`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			session, err := a.session("operator.read")
			if err != nil {
				return err
			}
			measured, err := api.Measure(cmd.Context(), session)
			if err != nil {
				a.note(err.Error())
			}
			return a.print(measured, func(w io.Writer) { render.Metrics(w, measured.Metrics) })
		},
	}
}
