package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/grant"
	"github.com/remit/remit/internal/render"
)

func newGrantsCommand(a *app) *cobra.Command {
	var question grant.Question
	var where grant.Where
	cmd := &cobra.Command{
		Use:   "grants [AGENT]",
		Short: "Show each agent's paths, and what holds it to them",
		Long: `Shows what the grants file comes to for each agent, and what holds the agent: the kernel, a container,
the plugin, or nothing. The plugin counts only if the running Gateway shows that it enforces the grants.
It ends with the latest changes to the file, and who made them.

It changes nothing. It exits 1 when the file has a mistake, or an agent has a way around its grants.`,
		Example: "  remit grants\n  remit grants web --history",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				question.Agent = args[0]
			}
			where.Location = a.location()
			report, err := grant.Review(cmd.Context(), where, question)
			if err != nil {
				return err
			}
			a.note(report.Notes...)
			return a.report(report, len(report.Findings) > 0, func(w io.Writer) { render.Grants(w, a.shell(), report) })
		},
	}
	cmd.Flags().BoolVar(&question.History, "history", false, "list every recorded change, and not only the latest")
	addPathMapFlag(cmd, &where.PathMap)
	return cmd
}
