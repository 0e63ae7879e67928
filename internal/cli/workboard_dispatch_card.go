package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/render"
)

// workerCommand is a gatewayCommand on one card, which run gets by its whole id.
func (a *app) workerCommand(cmd *cobra.Command, run func(d dispatch.Dispatcher, id string) error) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = cobra.ExactArgs(1), a.completeCards
	return a.gatewayCommand(cmd, func(cmd *cobra.Command, d dispatch.Dispatcher, args []string) error {
		var id string
		if err := d.Board.Read(cmd.Context(), func(tx *board.Tx) (err error) {
			id, err = tx.Resolve(args[0])
			return err
		}); err != nil {
			return err
		}
		return run(d, id)
	})
}

type modelFlags struct{ engine, model string }

func addModelFlags(cmd *cobra.Command) *modelFlags {
	f := new(modelFlags)
	cmd.Flags().StringVar(
		&f.engine, "engine", "",
		fmt.Sprintf("use the model of this `engine`: codex (%s) or claude (%s)",
			dispatch.Engines["codex"], dispatch.Engines["claude"]),
	)
	cmd.Flags().StringVar(&f.model, "model", "", "use this `provider/model` in place of the agent's own")
	cmd.MarkFlagsMutuallyExclusive("engine", "model")
	_ = cmd.RegisterFlagCompletionFunc("engine", completeWords(slices.Sorted(maps.Keys(dispatch.Engines))...))
	return f
}

func (f modelFlags) chosen() (string, error) {
	if f.engine == "" {
		return strings.TrimSpace(f.model), nil
	}
	if model, known := dispatch.Engines[f.engine]; known {
		return model, nil
	}
	return "", fmt.Errorf("the engine %q is neither codex nor claude; --model takes any model", f.engine)
}

func newStartCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "start CARD", Short: "Start one card's worker, if the gate allows it",
		Long: `Starts a backlog, todo or ready card on the Gateway, if the gate allows it. The
Gateway takes --engine and --model only with --as operator.admin. A card that does not start
is left as it is.`,
	}
	flags := addModelFlags(cmd)
	addGateFlags(cmd)
	return a.workerCommand(cmd, func(d dispatch.Dispatcher, id string) error {
		model, err := flags.chosen()
		if err != nil {
			return err
		}
		var result struct {
			dispatch.Outcome
			DryRun bool        `json:"dryRun,omitzero"`
			Card   *board.Card `json:"card,omitzero"`
		}
		result.Outcome, err = d.Start(cmd.Context(), id, model)
		if err != nil {
			return err
		}
		result.Card, err = d.Card(cmd.Context(), id)
		if err != nil {
			a.note("the card could not be read again: " + err.Error())
		}
		result.DryRun = d.DryRun
		err = a.printBoard(result, func(w io.Writer) { render.Start(w, result.Outcome, d.DryRun) })
		if err == nil && result.Outcome.Outcome != dispatch.Started {
			return errFindings
		}
		return err
	})
}

func newOpenCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "open CARD", Short: "Link a card to a new OpenClaw session, without starting work"}
	flags := addModelFlags(cmd)
	return a.workerCommand(cmd, func(d dispatch.Dispatcher, id string) error {
		model, err := flags.chosen()
		if err != nil {
			return err
		}
		card, err := d.Open(cmd.Context(), id, flags.engine, model)
		if err != nil {
			return err
		}
		return a.printBoard(api.CardResult{Card: card}, func(w io.Writer) { render.Opened(w, card) })
	})
}

func newCaptureCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "capture SESSION", Short: "Make a card of an existing OpenClaw session", Args: cobra.ExactArgs(1),
		Long: `Makes a card of the session with this key, from its name, its state and its last
exchange. If the session has a card already, that one is shown.`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	title := cmd.Flags().String("title", "", "the card's `title`, in place of the session's name")
	boardID := cmd.Flags().String("board", "", "put the card on this `board`")
	return a.gatewayCommand(cmd, func(cmd *cobra.Command, d dispatch.Dispatcher, args []string) error {
		card, err := d.Capture(cmd.Context(), strings.TrimSpace(args[0]), strings.TrimSpace(*title), *boardID)
		if err != nil {
			return err
		}
		return a.printBoard(api.CardResult{Card: card}, func(w io.Writer) { render.Cards(w, card) })
	})
}

func newStopCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "stop CARD", Short: "Abort a card's run and block the card"}
	reason := cmd.Flags().String("reason", "", "the `text` of the comment on the card")
	return a.workerCommand(cmd, func(d dispatch.Dispatcher, id string) error {
		result, err := d.Stop(cmd.Context(), id, strings.TrimSpace(*reason))
		if err != nil {
			return err
		}
		if !result.Aborted {
			a.note("the Gateway had no run of this card left to abort")
		}
		return a.printBoard(result, func(w io.Writer) { render.Cards(w, result.Card) })
	})
}

func newSyncCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "sync", Short: "Bring cards in line with how their runs ended", Args: cobra.NoArgs,
		Long: `Moves cards to running, review or blocked, or marks them stale, by OpenClaw's task
records. It is for cards that a Gateway left running when it died, and needs none.
A status that was set after the run's last sign of life stays.`,
	}
	board := cmd.Flags().String("board", "", "sync only this `board`")
	cmd.Flags().Bool("dry-run", false, "show what would change, and write nothing")
	return a.boardCommand(cmd, api.Write, func(cmd *cobra.Command, session *api.Session, _ []string) error {
		d, err := dispatcherOf(cmd, session)
		if err != nil {
			return err
		}
		result := struct {
			Synced []dispatch.Synced `json:"synced"`
			DryRun bool              `json:"dryRun,omitzero"`
		}{DryRun: d.DryRun}
		result.Synced, err = d.Sync(cmd.Context(), *board)
		if err != nil {
			return err
		}
		return a.printBoard(result, func(w io.Writer) { render.Synced(w, result.Synced, d.DryRun) })
	})
}
