package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/migrate"
)

// maxCorrectionBytes has room for the largest entry in UTF-16.
const maxCorrectionBytes = 64 << 20

func newDoctorResolveCommand(a *app) *cobra.Command {
	var keep, file string
	var setAside bool
	command := &cobra.Command{
		Use:   "resolve SOURCE/KEY (--keep current|legacy | --file FILE | --set-aside)",
		Short: "Settle one held record",
		Long: `Keeps either side of a conflict, migrates a corrected record, or sets a held record aside.
It backs up first, keeps the side that loses, and never widens a card's stored authority.
Stop the Gateway first.`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			choice, known := map[string]migrate.Choice{
				"current": migrate.KeepCurrent, "legacy": migrate.KeepLegacy, "": migrate.Retry,
			}[keep]
			if !known {
				return errors.New("--keep is current or legacy")
			}
			if setAside {
				choice = migrate.SetAside
			}
			var corrected []byte
			if file != "" {
				corrected, err = readFile(file, maxCorrectionBytes)
				if err != nil {
					return err
				}
			}
			result, err := migrate.Resolve(
				command.Context(), migrate.Options{StateDir: a.stateDir, Profile: a.profile}, args[0], choice, corrected,
			)
			if err != nil {
				return a.withStopHint(err)
			}
			return a.print(result, func(w io.Writer) { render.Resolution(w, a.shell(), result) })
		},
	}
	command.Flags().StringVar(&keep, "keep", "", "the `side` that wins: current or legacy")
	command.Flags().StringVar(&file, "file", "", "migrate the corrected record in this `file`")
	command.Flags().BoolVar(&setAside, "set-aside", false, "leave the held record out")
	command.MarkFlagsMutuallyExclusive("keep", "set-aside")
	return command
}
