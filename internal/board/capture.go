package board

import (
	"cmp"
	"crypto/sha256"
	"slices"

	"github.com/google/uuid"

	"github.com/remit/remit/internal/param"
)

// CaptureParams are those of [Tx.Capture].
type CaptureParams struct {
	CardFields `requires:"sessionKey"`
}

// Capture gives the newest card of a session, unarchived if need be, or else creates one.
func (tx *Tx) Capture(in CaptureParams) (*Card, error) {
	session := valueOf(in.SessionKey)
	if session == "" {
		return nil, missing("sessionKey")
	}
	board, err := in.Board()
	if err != nil {
		return nil, err
	}
	found, err := tx.Cards(Filter{
		Where: "coalesce(nullif(session_key, ''), execution_session_key) = ?", Args: []any{session},
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(found, func(a, b *Card) int { return cmp.Compare(b.UpdatedAt, a.UpdatedAt) })
	if at := slices.IndexFunc(found, func(c *Card) bool { return !c.Archived() }); at >= 0 {
		return found[at], nil
	}
	if len(found) > 0 {
		return tx.Archive(ArchiveParams{Target{ID: found[0].ID}, WithArchived{param.Off}})
	}

	id := capturedID(session)
	if _, err := tx.Card(id); err == nil {
		return nil, refuse("card %s was captured from this session and has since been linked to another", id)
	}
	in.BoardID = cmp.Or(board, defaultBoard)
	card, err := tx.create(CreateParams{CardFields: in.CardFields}, id)
	if err == nil && card.Session() != session {
		return nil, refuse("the idempotency key belongs to card %s, of another session", card.ID)
	}
	return card, err
}

// capturedID is the id that OpenClaw would choose, so that both capture a session as one card.
func capturedID(session string) string {
	digest := sha256.Sum256([]byte("openclaw.workboard.session-capture.v1\x00" + session))
	digest[6], digest[8] = digest[6]&0x0f|0x80, digest[8]&0x3f|0x80
	return uuid.UUID(digest[:16]).String()
}
