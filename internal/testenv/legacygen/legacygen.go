// Package legacygen writes legacy Workboard state directories of any size, for tests and benchmarks.
// Every entry is sound and every id unique, so a correct migration holds nothing back.
package legacygen

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/remit/remit/internal/demo/sidecar"
)

// Summary says what was written.
type Summary struct {
	// Entries is the number of key-value entries, in all four namespaces.
	Entries int
	// Rows is the number of rows that a migration must give each table, by its full name.
	Rows map[string]int
}

// Write creates plugin-state/state.sqlite in stateDir, which must not have one, with that many cards.
// The same count and seed give the same entries. It holds one card in memory at a time.
func Write(ctx context.Context, stateDir string, cards int, seed uint64) (Summary, error) {
	if cards < 0 {
		return Summary{}, fmt.Errorf("cannot generate %d cards", cards)
	}
	db, err := sidecar.Create(ctx, stateDir)
	if err != nil {
		return Summary{}, err
	}
	summary, err := fill(ctx, db, cards, seed)
	return summary, errors.Join(err, db.Close())
}

func fill(ctx context.Context, db *sql.DB, cards int, seed uint64) (Summary, error) {
	// When ctx ends the transaction is rolled back, and the next insert fails.
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return Summary{}, err
	}
	defer func() { _ = tx.Rollback() }()
	insert, err := tx.Prepare("INSERT INTO plugin_state_entries VALUES ('workboard', ?, ?, ?, ?, NULL)")
	if err != nil {
		return Summary{}, err
	}
	defer insert.Close()

	summary := Summary{Rows: map[string]int{}}
	for e := range entries(cards, seed) {
		value, err := json.Marshal(e.value)
		if err != nil {
			return Summary{}, err
		}
		if _, err := insert.Exec(e.namespace, e.key, string(value), e.at); err != nil {
			return Summary{}, err
		}
		summary.count(e.value)
	}
	return summary, tx.Commit()
}

func (s *Summary) count(v envelope) {
	s.Entries++
	switch {
	case v.Board != nil:
		s.Rows["workboard_boards"]++
	case v.Subscription != nil:
		s.Rows["workboard_notification_subscriptions"]++
	case v.Attachment != nil:
		s.Rows["workboard_attachment_blobs"]++
	default:
		meta := v.Card.Metadata
		s.Rows["workboard_cards"]++
		s.Rows["workboard_card_labels"] += len(v.Card.Labels)
		s.Rows["workboard_card_events"] += len(v.Card.Events)
		s.Rows["workboard_card_attempts"] += len(meta.Attempts)
		s.Rows["workboard_card_comments"] += len(meta.Comments)
		s.Rows["workboard_card_links"] += len(meta.Links)
		s.Rows["workboard_card_proof"] += len(meta.Proof)
		s.Rows["workboard_card_artifacts"] += len(meta.Artifacts)
		s.Rows["workboard_card_attachments"] += len(meta.Attachments)
		s.Rows["workboard_card_diagnostics"] += len(meta.Diagnostics)
		s.Rows["workboard_card_notifications"] += len(meta.Notifications)
		s.Rows["workboard_worker_logs"] += len(meta.WorkerLogs)
		if meta.WorkerProtocol != nil {
			s.Rows["workboard_worker_protocol"]++
		}
	}
}
