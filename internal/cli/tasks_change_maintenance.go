package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/flows/control"
	"github.com/remit/remit/internal/render"
)

func newMaintenanceCommand(a *app) *cobra.Command {
	var apply bool
	cmd := &cobra.Command{
		Use:   "maintenance",
		Short: "Finish stuck cancels, reconcile mirrored flows, and prune",
		Long: `Finishes stuck cancels, reconciles mirrored flows, and prunes the flows and tasks that
ended 7 days ago. Without --apply it only says what it would do.

Beside a running Gateway it finishes any cancel, but does the rest only to what remit created.

Exit status:
  0  previewed, or all applied
  1  some work was left: to a running Gateway, or because a child did not stop
  2  could not run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report, err := callTasks[control.Maintenance](a, cmd, "tasks.maintenance", api.MaintenanceParams{Apply: apply})
			if err != nil {
				return err
			}
			for _, damage := range report.Damage {
				a.note(damage.String())
			}
			if err := a.printBoard(report, func(w io.Writer) { render.Maintenance(w, a.shell(), report, apply) }); err != nil {
				return err
			}
			err = a.reportLeft(report.Left)
			if report.Code != "" {
				return a.notApplied(report.Code, report.Message)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&apply, "apply", false, "make the changes")
	return cmd
}
