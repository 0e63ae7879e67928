package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/migrate"
)

func newDoctorHeldCommand(a *app) *cobra.Command {
	var export string
	command := &cobra.Command{
		Use:   "held [SOURCE/KEY]",
		Short: "Show the records that could not be migrated",
		Long: `Shows each record's title, why it is held and, for a conflict, the fields that differ. It changes nothing,
and shows no claim token. --export writes one record's original bytes, secrets included, to a new file.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			options, name := migrate.Options{StateDir: a.stateDir, Profile: a.profile}, strings.Join(args, "")
			if export != "" && name == "" {
				return errors.New("--export needs the SOURCE/KEY of one record")
			}
			if export != "" {
				original, err := migrate.HeldOriginal(command.Context(), options, name)
				if err != nil {
					return err
				}
				return exportHeld(a, name, export, original)
			}
			held, err := migrate.ListHeld(command.Context(), options, name)
			if err != nil {
				return err
			}
			if name != "" && len(held) == 0 {
				return fmt.Errorf("no record is held as %q", name)
			}
			return a.print(struct {
				Held []migrate.HeldRecord `json:"held"`
			}{held}, func(w io.Writer) { render.HeldRecords(w, a.shell(), held, name) })
		},
	}
	command.Flags().StringVar(&export, "export", "", "write the record's original bytes to a new `file`, with mode 0600")
	return command
}

func exportHeld(a *app, name, path string, original []byte) error {
	if err := writeNewFile(path, original); err != nil {
		return err
	}
	return a.print(struct {
		File string `json:"file"`
	}{path}, func(w io.Writer) { render.Exported(w, a.shell(), name, path) })
}
