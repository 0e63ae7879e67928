package board

import (
	"slices"
)

// save writes a card under OpenClaw's compare-and-swap. Before is nil for a new one.
func (tx *Tx) save(before, after *Card, pushedOff []contribution) error {
	row, err := cardRows.Row(after)
	if err != nil {
		return err
	}
	row.Values[CardsTable.Index("board_id")] = after.Board()
	statement, values := CardsTable.InsertSQL(), row.Values
	if before != nil {
		// An older board may hold a fractional time.
		statement = CardsTable.UpdateSQL() + " WHERE id = ? AND CAST(updated_at AS INTEGER) = ?"
		values = append(values, before.ID, before.UpdatedAt)
	}
	written, err := tx.exec(statement, values...)
	if err != nil {
		return err
	}
	if written == 0 {
		return tx.conflict(after.ID)
	}
	if before == nil {
		before, tx.created = &Card{}, append(tx.created, after.ID)
	}
	for _, child := range childTables {
		if err := child.save(tx, before, after); err != nil {
			return err
		}
	}
	if err := tx.keep(after, pushedOff); err != nil {
		return err
	}
	for _, old := range before.Metadata.Attachments {
		if !slices.ContainsFunc(after.Metadata.Attachments, func(kept Attachment) bool { return kept.ID == old.ID }) {
			if _, err := tx.exec("DELETE FROM workboard_attachment_blobs WHERE attachment_id = ?", old.ID); err != nil {
				return err
			}
		}
	}
	return nil
}
