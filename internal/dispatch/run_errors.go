package dispatch

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// Attempts gives a card's attempts with the errors of their runs. When a run fails after its start,
// the Gateway blocks the card and keeps the error only in its task record. If that cannot be read,
// the attempts are as stored.
func (d Dispatcher) Attempts(ctx context.Context, card *board.Card) []board.Attempt {
	attempts := slices.Clone(card.Metadata.Attempts)
	for i, attempt := range attempts {
		if attempt.Error == "" && attempt.RunID != "" && attempt.Status != "succeeded" {
			attempts[i].Error = d.runError(ctx, card, attempt.RunID)
		}
	}
	return attempts
}

// Failure is why the run that left a card blocked has failed, or empty.
func (d Dispatcher) Failure(ctx context.Context, card *board.Card) string {
	if card.Status != "blocked" || card.Run() == "" {
		return ""
	}
	return d.runError(ctx, card, card.Run())
}

// runError tells an agent nothing, since an error can name the host's paths.
func (d Dispatcher) runError(ctx context.Context, card *board.Card, run string) string {
	if d.Caller.Kind == "agent" {
		return ""
	}
	text, prompt, err := readRunError(ctx, d.Board.State, run)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, sql.ErrNoRows) {
		d.Note("the error of run " + run + " could not be read: " + err.Error())
	}
	return card.RunError(flows.Redact(strings.TrimSpace(text), prompt))
}

func readRunError(ctx context.Context, state statedir.State, run string) (text, prompt string, err error) {
	db, err := sqlite.OpenToRead(ctx, state.Path(statedir.SharedDB))
	if err != nil {
		return "", "", err
	}
	defer db.Close()
	if columns, err := sqlite.Columns(ctx, db, "task_runs"); err != nil || !slices.Contains(columns, "error") {
		return "", "", err
	}
	err = db.QueryRowContext(ctx, `SELECT error, ifnull(task, '') FROM task_runs WHERE run_id = ? AND error <> ''
		ORDER BY created_at DESC, rowid DESC LIMIT 1`, run).Scan(&text, &prompt)
	return text, prompt, err
}

// explain adds to a wait the failure of the card that is in the way, which keeps its claim.
func (d Dispatcher) explain(ctx context.Context, line queue, outcomes ...Outcome) {
	failures := map[string]string{}
	for _, holder := range line.holders {
		failures[holder.ID] = d.Failure(ctx, holder)
	}
	for _, o := range outcomes {
		if o.Wait != nil && o.Wait.Cause == causeBusy && failures[o.Wait.CardID] != "" {
			o.Wait.Message += ", whose run failed: " + failures[o.Wait.CardID]
		}
	}
}
