package main

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/version"
)

type versionReport struct {
	version.Build
	GoVersion        string   `json:"goVersion"`
	Platform         string   `json:"platform"`
	OpenClawReleases []string `json:"openclawReleases"`
}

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
	report := versionReport{Build: version.Current(), GoVersion: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	for _, release := range openclaw.Releases {
		report.OpenClawReleases = append(report.OpenClawReleases, release.Version)
	}
	return a.print(report, func(w io.Writer) {
		fmt.Fprintln(w, "remit", report.Version)
		fmt.Fprintln(w, "  Commit   ", cmp.Or(report.Commit, "not recorded"))
		fmt.Fprintln(w, "  Date     ", cmp.Or(report.Date, "not recorded"))
		fmt.Fprintln(w, "  Go       ", report.GoVersion)
		fmt.Fprintln(w, "  Platform ", report.Platform)
		fmt.Fprintln(w, "  OpenClaw ", strings.Join(report.OpenClawReleases, ", "))
	})
}
