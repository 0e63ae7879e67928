package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/term"
)

const boardExitHelp = `

Exit status:
  0  done
  1  refused: by the board's rules or limits, the caller's authority, or a newer write
  2  could not run: bad usage, an unknown card, an ambiguous id, an unreadable board`

func newWorkboardCommand(a *app) *cobra.Command {
	cmd := commandGroup("workboard", "Read and change the Workboard's cards and boards")
	cmd.Long = `Reads and changes OpenClaw's own Workboard, with or without a running Gateway.

list, create, show, move and dispatch have the flags, lines and JSON of
"openclaw workboard". Wherever a card is named, a unique prefix of its id will do.` + boardExitHelp
	cmd.AddCommand(
		newListCommand(a), newCreateCommand(a), newShowCommand(a), newUpdateCommand(a),
		newBulkCommand(a), newArchiveDoneCommand(a),
		newNarrowCommand(a), newExportCommand(a), newDiagnosticsCommand(a), newAttachmentsCommand(a),
		a.addOperations(commandGroup("boards", "List boards and change their settings"), boardOperations...),
		a.addOperations(commandGroup("notifications", "Subscribe to cards' events, and read them"),
			notificationOperations...),
	)
	a.addOperations(cmd, cardOperations...)
	cmd.AddCommand(dispatchCommands(a)...)
	return cmd
}

type boardRun func(cmd *cobra.Command, session *api.Session, args []string) error

// boardCommand gives a command its --as flag, its session and its exit codes.
func (a *app) boardCommand(cmd *cobra.Command, caller string, run boardRun) *cobra.Command {
	var as string
	addCallerFlag(cmd, &as, caller)
	if cmd.Long == "" {
		cmd.Long = cmd.Short + "."
	}
	cmd.Long += boardExitHelp
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		session, err := a.session(as)
		if err != nil {
			return err
		}
		a.noteDisabled(cmd.Context(), session)
		err = run(cmd, session, args)
		path := session.State.Path(statedir.BoardDB)
		if _, absent := os.Stat(path); errors.Is(absent, fs.ErrNotExist) {
			a.note("the board is empty: there is no " + path)
		}
		return a.asRefusal(err)
	}
	return cmd
}

// asRefusal reports what the board would not allow as a denial, and passes other errors on.
func (a *app) asRefusal(err error) error {
	var refusal *board.Refusal
	var conflict *board.Conflict
	if !errors.As(err, &refusal) && !errors.As(err, &conflict) && !errors.Is(err, api.ErrScope) {
		return err
	}
	fmt.Fprintln(a.stderr, "remit: refused:", term.Indented(err.Error()))
	if a.json {
		_ = a.printJSON(failure{Error: err.Error()})
	}
	return errFindings
}
