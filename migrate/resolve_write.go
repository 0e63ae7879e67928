package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/sqlite"
)

// A resolved record keeps its held id, by which a later migration knows it, and both sides.
const (
	resolvedTable = "remit_resolved_v1"
	resolvedSQL   = `CREATE TABLE IF NOT EXISTS remit_resolved_v1 (
  id TEXT PRIMARY KEY,
  source TEXT NOT NULL,
  record_key TEXT NOT NULL,
  reason TEXT NOT NULL,
  choice TEXT NOT NULL,
  original BLOB,
  displaced_json TEXT NOT NULL,
  resolved_at INTEGER NOT NULL
) STRICT`
)

func (s *settlement) write(ctx context.Context) (err error) {
	// Without cascades, a task that is replaced keeps its delivery state. Closing the session rolls back.
	if _, err := s.conn.ExecContext(ctx, "PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE; "+resolvedSQL); err != nil {
		return err
	}
	s.displaced = map[string][]map[string]any{}
	if len(s.rows) > 0 {
		err = s.replace(ctx)
	} else if s.kept.Source == attachmentsSource {
		// A card must not go on listing an attachment that will never have content.
		const empty = "id = ? AND id NOT IN (SELECT attachment_id FROM workboard_attachment_blobs)"
		err = s.displace(ctx, board.AttachmentsChild.Name, empty, s.kept.Key)
	}
	if err != nil {
		return err
	}
	displaced, err := json.Marshal(s.displaced, json.Deterministic(true), lenient)
	if err != nil {
		return err
	}
	const keep = "INSERT INTO remit_resolved_v1 SELECT id, source, record_key, reason, ?, original, ?, " +
		"? FROM remit_held_v1 WHERE id = ?"
	if _, err := s.conn.ExecContext(ctx, keep, string(s.choice), string(displaced), s.now.UnixMilli(),
		s.kept.id); err != nil {
		return err
	}
	if _, err := s.conn.ExecContext(ctx, "DELETE FROM remit_held_v1 WHERE id = ?", s.kept.id); err != nil {
		return err
	}
	_, err = s.conn.ExecContext(ctx, "COMMIT")
	return err
}

// replace puts the settlement's rows in the place of the record in use.
func (s *settlement) replace(ctx context.Context) error {
	if err := s.displaceCurrent(ctx); err != nil {
		return err
	}
	for _, row := range s.rows {
		if err := s.insert(ctx, row); err != nil {
			return err
		}
	}
	if err := s.matchAttachments(ctx); err != nil {
		return err
	}
	return s.readBack(ctx)
}

// displaceCurrent takes out the record in use, a card's parts included.
func (s *settlement) displaceCurrent(ctx context.Context) error {
	main := s.rows[0]
	key := main.Table.Columns[0].Name
	id := main.Text(key)
	if main.Table != board.CardsTable {
		return s.displace(ctx, main.Table.Name, key+" = ?", id)
	}
	for _, child := range board.CardChildren {
		if err := s.keepEntries(ctx, child.Table, id); err != nil {
			return err
		}
		if err := s.displace(ctx, child.Name, "card_id = ?", id); err != nil {
			return err
		}
	}
	return s.displace(ctx, main.Table.Name, key+" = ?", id)
}

// keepEntries leaves the comments, attachments and the like that only the replaced card had where people can read them.
func (s *settlement) keepEntries(ctx context.Context, table *sqlite.Table, card string) error {
	var staying []string
	for _, row := range rowsIn(s.rows, table) {
		staying = append(staying, row.Text("id"))
	}
	ids, err := json.Marshal(staying, lenient)
	if err != nil {
		return err
	}
	const leaving = "card_id = ? AND id NOT IN (SELECT value FROM json_each(?))"
	return board.KeepRows(ctx, s.conn, table, leaving, card, string(ids))
}

// matchAttachments takes out content that a replaced card no longer lists, and records the size of new content.
func (s *settlement) matchAttachments(ctx context.Context) error {
	const unlisted = "attachment_id = ? AND attachment_id NOT IN (SELECT id FROM workboard_card_attachments)"
	for _, listed := range s.displaced[board.AttachmentsChild.Name] {
		if err := s.displace(ctx, board.BlobsTable.Name, unlisted, listed["id"]); err != nil {
			return err
		}
	}
	blob := s.rows[0]
	if blob.Table != board.BlobsTable {
		return nil
	}
	const resize = "UPDATE workboard_card_attachments SET byte_size = length(?) WHERE id = ?"
	_, err := s.conn.ExecContext(ctx, resize, blob.Values[1], blob.Text("attachment_id"))
	return err
}

func (s *settlement) readBack(ctx context.Context) error {
	s.finder.Close() // it remembers where rows were
	stored, err := s.inUse(ctx, s.rows[0])
	if err != nil {
		return err
	}
	for _, row := range s.rows {
		if !slices.ContainsFunc(stored, func(r sqlite.Row) bool {
			return r.Table == row.Table && len(sqlite.Differing(r, row)) == 0
		}) {
			return fmt.Errorf("a row of %s did not read back as it was written", row.Table.Name)
		}
	}
	return nil
}

// insert gives a card's part a spare id if another card has its own, as the migration does.
func (s *settlement) insert(ctx context.Context, row sqlite.Row) error {
	if at := row.Table.Index("id"); at > 0 && row.Table.Index("ordinal") == 1 {
		taken, err := s.finder.Find(ctx, row.Table, "id", row.Text("id"))
		if err != nil {
			return err
		}
		if len(taken) > 0 {
			row.Values[at] = spareID(row.Table, row.Text("card_id"), row.Text("id"), row.Values[1])
		}
	}
	_, err := s.conn.ExecContext(ctx, row.Table.InsertSQL(), row.Values...)
	return err
}

// displace deletes rows, and keeps every column of them.
func (s *settlement) displace(ctx context.Context, name, where string, arg any) error {
	rows, err := s.conn.QueryContext(ctx, "DELETE FROM "+name+" WHERE "+where+" RETURNING *", arg)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	for err == nil && rows.Next() {
		cells, row := make([]any, len(columns)), map[string]any{}
		for i := range cells {
			cells[i] = new(any)
		}
		err = rows.Scan(cells...)
		for i, column := range columns {
			row[column] = *cells[i].(*any)
		}
		s.displaced[name] = append(s.displaced[name], row)
	}
	return errors.Join(err, rows.Err())
}
