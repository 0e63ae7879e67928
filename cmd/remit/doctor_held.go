package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/report"
	"github.com/remit/remit/internal/term"
	"github.com/remit/remit/migrate"
)

func newDoctorHeldCommand(a *app) *cobra.Command {
	var export string
	command := &cobra.Command{
		Use:   "held [SOURCE/KEY]",
		Short: "Show the records that could not be migrated",
		Long: `Shows why each record is held and, for a conflict, the fields that differ. It changes nothing,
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
			}{held}, func(w io.Writer) { printHeldRecords(w, held) })
		},
	}
	command.Flags().StringVar(&export, "export", "", "write the record's original bytes to a new `FILE`, with mode 0600")
	return command
}

func exportHeld(a *app, name, path string, original []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(original)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return a.print(struct {
		File string `json:"file"`
	}{path}, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote %s, which can hold secrets. Correct it, then:\n  remit doctor resolve %s --file %s\n", term.Clean(path), shellWord(name), shellWord(path))
	})
}

func shellWord(text string) string { return term.Clean(shellescape.Quote(text)) }

func printHeldRecords(w io.Writer, held []migrate.HeldRecord) {
	for i, step := range report.HeldSteps(held) {
		record := held[i]
		fmt.Fprintf(w, "%s\n  %s: %s\n  %s\n", term.Bold(term.Clean(step.Name)), term.Warn(term.Clean(record.Code)), term.Clean(record.Reason),
			term.Dim(term.Count(record.Size, "byte")+" from "+term.Clean(record.File)))
		var rows [][]string
		for _, d := range record.Differences {
			current, legacy := fromFirstDifference(d.Current, d.Legacy)
			rows = append(rows, []string{term.Clean(d.Field), current, legacy})
		}
		if len(rows) > 0 {
			term.Table(w, "    ", []string{"FIELD", "CURRENT", "LEGACY"}, rows)
		}
		if step.Otherwise != "" {
			step.Command += " (" + step.Otherwise + ")"
		}
		fmt.Fprintf(w, "  %s %s\n\n", term.Bold("Next:"), step.Command)
	}
	fmt.Fprintln(w, term.Count(len(held), "record"), "held.")
}

// fromFirstDifference cuts two values to a column's width so that what tells them apart shows.
func fromFirstDifference(current, legacy string) (string, string) {
	const width = 36
	a, b := []rune(current), []rune(legacy)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same > width/2 && max(len(a), len(b)) > width {
		current, legacy = "…"+string(a[same-width/4:]), "…"+string(b[same-width/4:])
	}
	return term.Cut(term.Clean(cmp.Or(current, "-")), width), term.Cut(term.Clean(cmp.Or(legacy, "-")), width)
}
