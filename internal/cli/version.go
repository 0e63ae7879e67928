package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/version"
)

// addVersion gives root the version command and the --version flag. Cobra's own flag ignores --json.
func addVersion(root *cobra.Command, a *app) {
	root.AddCommand(&cobra.Command{
		Use:   "version",
		Short: "Name this build, and the OpenClaw releases that it knows",
		Long: `Names this build, and the OpenClaw releases whose rules it holds. For any other release,
remit uses the nearest one's rules and warns. It reads no state directory.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.printVersion() },
	})
	asked := root.Flags().Bool("version", false, "do as remit version does")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if *asked {
			return a.printVersion()
		}
		return cmd.Help()
	}
}

func (a *app) printVersion() error {
	report := render.Version{
		Build: version.Current(), GoVersion: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH,
		OpenClawReleases: release.Versions(),
	}
	return a.print(report, report.Write)
}
