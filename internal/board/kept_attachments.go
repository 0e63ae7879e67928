package board

import (
	"cmp"
	"database/sql"
	"errors"
	"slices"
)

// WithKept widens an operation on attachments, which otherwise sees only what OpenClaw does.
type WithKept struct {
	Kept bool `json:"kept" only:"operators" help:"include the attachments that were pushed off their card"`
}

const keptAttachments = " FROM remit_kept_v1 WHERE kind = '" + kindAttachment + "' AND "

// keptAttachment gives nil for an id that is not kept.
func (tx *Tx) keptAttachment(id string) (*StoredAttachment, error) {
	if present, err := tx.hasKept(); !present {
		return nil, err
	}
	var cardID string
	var content []byte
	const query = "SELECT card_id, content" + keptAttachments + "entry_id = ? ORDER BY content IS NULL, number DESC"
	switch err := tx.conn.QueryRowContext(tx.ctx, query, id).Scan(&cardID, &content); {
	case errors.Is(err, sql.ErrNoRows):
		return nil, nil
	case err != nil:
		return nil, err
	case content == nil:
		return nil, refuse("attachment %s had no content when it left its card", id)
	}
	card, err := tx.Card(cardID)
	if err != nil {
		return nil, err
	}
	kept, err := tx.Kept(card, AllKept)
	at := slices.IndexFunc(kept.Attachments, func(a Attachment) bool { return a.ID == id })
	if at < 0 {
		return nil, err
	}
	return &StoredAttachment{Version: 1, Attachment: kept.Attachments[at], Content: content}, err
}

func (tx *Tx) deleteKeptAttachment(card *Card, id string) (deleted bool, err error) {
	if present, err := tx.hasKept(); !present {
		return false, err
	}
	count, err := tx.exec("DELETE"+keptAttachments+"entry_id = ? AND card_id = ?", id, card.ID)
	return count > 0, err
}

func (tx *Tx) checkKeptBytes(card *Card) error {
	if present, err := tx.hasKept(); !present {
		return err
	}
	var size float64
	const query = "SELECT total(length(content))" + keptAttachments + "card_id = ?"
	if err := tx.conn.QueryRowContext(tx.ctx, query, card.ID).Scan(&size); err != nil || size > maxKeptBytes {
		return cmp.Or(err, refuse("card %s would keep more than %d MiB of earlier attachments; "+
			"delete some, or use another card", card.ID, maxKeptBytes>>20))
	}
	return nil
}
