package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/term"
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
			choice, known := map[string]migrate.Choice{"current": migrate.KeepCurrent, "legacy": migrate.KeepLegacy, "": migrate.Retry}[keep]
			if !known {
				return errors.New("--keep is current or legacy")
			}
			if setAside {
				choice = migrate.SetAside
			}
			var corrected []byte
			if file != "" {
				if corrected, err = readCorrection(file); err != nil {
					return err
				}
			}
			result, err := migrate.Resolve(command.Context(), migrate.Options{StateDir: a.stateDir, Profile: a.profile}, args[0], choice, corrected)
			if err != nil {
				return withStopHint(err)
			}
			return a.print(result, func(w io.Writer) { printResolution(w, result) })
		},
	}
	command.Flags().StringVar(&keep, "keep", "", "the `side` that wins: current or legacy")
	command.Flags().StringVar(&file, "file", "", "migrate the corrected record in this `file`")
	command.Flags().BoolVar(&setAside, "set-aside", false, "leave the held record out")
	command.MarkFlagsMutuallyExclusive("keep", "set-aside")
	return command
}

func readCorrection(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxCorrectionBytes+1))
	if len(content) > maxCorrectionBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxCorrectionBytes>>20)
	}
	return content, err
}

func printResolution(w io.Writer, r migrate.Resolution) {
	fmt.Fprintf(w, "%s %s: %s\n", term.Good("Resolved"), term.Clean(r.Source+"/"+r.Key), map[migrate.Choice]string{
		migrate.KeepCurrent: "the record in use stays", migrate.KeepLegacy: "the legacy record is in use now",
		migrate.Retry: "the corrected record is in use now", migrate.SetAside: "set aside",
	}[r.Choice])
	rows := [][]string{
		{"Backup", term.Clean(r.Backup) + " (holds secrets: keep it private)"},
		{"Kept", "the held record, and any rows that it replaced, in the table remit_resolved_v1"},
		{"Undo", "remit doctor restore --yes"},
	}
	if r.Narrowed {
		rows = append(rows, []string{"Authority", "the card keeps the stored authority that it had, or none if it had none; to change that, save its workspace again in OpenClaw"})
	}
	term.Table(w, "  ", nil, rows)
}
