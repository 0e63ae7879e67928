package migrate

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/sqlite"
)

const (
	cardsSource         = board.LegacyCards
	boardsSource        = board.LegacyBoards
	subscriptionsSource = board.LegacySubscriptions
	attachmentsSource   = board.LegacyAttachments

	isLegacy = board.IsLegacy
	isEntry  = "plugin_id = 'workboard' AND namespace = ? AND entry_key = CAST(? AS TEXT)"
)

var entriesTable = sqlite.New(board.LegacyTable)

func (r *run) moveEntries(ctx context.Context) error {
	if len(r.entrySources()) == 0 {
		return nil
	}
	leftovers, err := leftoverParts(ctx, r.board.conn)
	if err != nil {
		return err
	}
	to, err := r.openTarget(ctx, r.board, func(conn *sql.Conn) error { return board.EnsureSchema(ctx, conn, r.now) })
	if err != nil {
		return err
	}
	defer to.Close()
	for _, from := range r.entrySources() {
		r.meter.Total += from.entries
	}
	index, err := r.board.postponeIndexes(ctx)
	if err != nil {
		return err
	}
	cards := &cardPlacer{to: to, leftovers: leftovers}
	single := func(ctx context.Context, rec record) (outcome, error) { return to.placeRow(ctx, rec.rows[0], nil) }
	for _, namespace := range []struct {
		name  string
		place placer
	}{
		{cardsSource, cards.place},
		{boardsSource, single},
		{subscriptionsSource, single},
		{attachmentsSource, cards.placeAttachment}, // after the cards that list them
	} {
		err := r.stream(ctx, namespace.name, to, namespace.place, func(ctx context.Context, emit func(record) error) error {
			for _, from := range r.entrySources() {
				if err := r.readEntries(ctx, from, namespace.name, emit); err != nil {
					return fmt.Errorf("%s: %w", from.name, err)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	r.result.Renamed = cards.renamed
	return index()
}

// readEntries goes from the oldest entry to the newest, so a shared id stays with the earlier card.
func (r *run) readEntries(ctx context.Context, from *database, namespace string, emit func(record) error) error {
	rows, err := from.conn.QueryContext(ctx,
		`SELECT entry_key, value_json, CAST(created_at AS INTEGER), CAST(expires_at AS INTEGER)
		FROM plugin_state_entries WHERE plugin_id = 'workboard' AND namespace = ? ORDER BY created_at, entry_key`, namespace)
	if err != nil {
		return err
	}
	defer rows.Close()
	decoder := newDecoder(namespace)
	for rows.Next() {
		rec := record{source: namespace, file: from.name}
		if err := rows.Scan(&rec.key, &rec.original, &rec.createdAt, &rec.expiresAt); err != nil {
			return err
		}
		rec.settled, err = r.standing(ctx, from, rec)
		if err != nil {
			return err
		}
		if rec.settled == undecided {
			decoder.decode(&rec)
		}
		if err := emit(rec); err != nil {
			return err
		}
	}
	return rows.Err()
}

// standing says whether an entry has expired or has a later copy. A tie goes to the shared database.
func (r *run) standing(ctx context.Context, from *database, rec record) (outcome, error) {
	if at, ok := rec.expiresAt.(int64); ok && at <= r.now.UnixMilli() {
		return expired, nil
	}
	other, later := r.sidecar, ">"
	if from == r.sidecar {
		other, later = r.shared, ">="
	}
	if !slices.Contains(r.entrySources(), other) {
		return undecided, nil
	}
	query := "SELECT 1 FROM plugin_state_entries WHERE " + isEntry +
		" AND (expires_at IS NULL OR CAST(expires_at AS INTEGER) > ?) AND CAST(created_at AS INTEGER) " + later + " ?"
	err := other.conn.QueryRowContext(ctx, query, rec.source, rec.key, r.now.UnixMilli(), rec.createdAt).Scan(new(int))
	if errors.Is(err, sql.ErrNoRows) {
		return undecided, nil
	}
	if from == r.sidecar && !r.dry {
		r.outdated = append(r.outdated, [2]string{rec.source, rec.key})
	}
	return superseded, err
}
