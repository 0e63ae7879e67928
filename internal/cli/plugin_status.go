package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/plugin/status"
	"github.com/remit/remit/internal/render"
)

func newPluginStatusCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Say whether the running Gateway asks remit, and whether the grants hold",
		Long: `Says "in force" only when the running Gateway proves that the hook is registered and that it
can run remit. Otherwise it says "configured, unverified" or "not installed", and exits 1.
It also exits 1 while one of your rules cannot be used, since that denies every card.
With a grants file, it says which agents are bound and which are held. It exits 1 while that file
has a mistake, the plugin is too old to judge it, or a bound agent has a way past it.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			inst, err := openclaw.Open(cmd.Context(), a.location(), "")
			if err != nil {
				return err
			}
			defer inst.Close()
			a.note(inst.Notes...)
			found, err := status.Review(cmd.Context(), inst)
			if err != nil {
				return err
			}
			return a.report(found, !found.InForce, func(w io.Writer) { render.PluginStatus(w, found) })
		},
	}
}
