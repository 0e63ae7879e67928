package board

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/remit/remit/internal/sqlite"
)

// KeptTable holds what has been pushed off cards. It is remit's own, and is made when it is first needed.
// Only its key is listed, since OpenClaw's rules for values do not apply to it.
var KeptTable = sqlite.New("remit_kept_v1", []sqlite.Column{{Name: "card_id"}})

// OpenClaw updates a card's row in place and has foreign keys on, so only its deletion of the card cascades.
const keptSQL = `
CREATE TABLE IF NOT EXISTS remit_kept_v1 (
  number INTEGER PRIMARY KEY,
  card_id TEXT NOT NULL REFERENCES workboard_cards(id) ON DELETE CASCADE,
  kind TEXT NOT NULL,
  entry_id TEXT NOT NULL,
  entry_json TEXT NOT NULL,
  content BLOB,
  kept_at INTEGER NOT NULL
) STRICT;
CREATE INDEX IF NOT EXISTS remit_kept_v1_card ON remit_kept_v1(card_id);
CREATE INDEX IF NOT EXISTS remit_kept_v1_entry ON remit_kept_v1(entry_id)`

// maxKeptBytes of attachments make a card refuse another. No other write is refused, so that work can always end.
const maxKeptBytes = 64 << 20

// The kinds of entry that are kept.
const (
	kindComment    = "comment"
	kindLink       = "link"
	kindProof      = "proof"
	kindArtifact   = "artifact"
	kindAttachment = "attachment"
)

// contribution is something that a person or a worker has put on a card.
type contribution struct {
	kind, id, name string
	entry          any // a Comment, a Link, and so on
}

func (m *Metadata) contributions() (all []contribution) {
	for _, c := range m.Comments {
		all = append(all, contribution{kindComment, c.ID, c.Body, c})
	}
	for _, l := range m.Links {
		all = append(all, contribution{kindLink, l.ID, cmp.Or(l.Title, l.URL, l.TargetCardID), l})
	}
	for _, p := range m.Proof {
		all = append(all, contribution{kindProof, p.ID, cmp.Or(p.Label, p.Command, p.URL, p.Note), p})
	}
	for _, a := range m.Artifacts {
		all = append(all, contribution{kindArtifact, a.ID, cmp.Or(a.Label, a.URL, a.Path), a})
	}
	for _, a := range m.Attachments {
		all = append(all, contribution{kindAttachment, a.ID, a.FileName, a})
	}
	return all
}

// keep stores what a write has pushed off a card. An attachment's content must still be in its table.
func (tx *Tx) keep(card *Card, pushedOff []contribution) error {
	if len(pushedOff) == 0 {
		return nil
	}
	if _, err := tx.exec(keptSQL); err != nil {
		return err
	}
	for _, c := range pushedOff {
		entry, err := Marshal(c.entry)
		if err != nil {
			return err
		}
		const one = "SELECT ? AS card_id, ? AS kind, ? AS entry_id, ? AS entry_json"
		if _, err := tx.exec(keepSQL(one, tx.Now), card.ID, c.kind, c.id, string(entry)); err != nil {
			return err
		}
	}
	first := pushedOff[0]
	card.hideToken(&first.name)
	what := fmt.Sprintf("the %s %q", first.kind, shorten(first.name, 60))
	if more := len(pushedOff) - 1; more > 0 {
		what += fmt.Sprintf(" and %d more", more)
	}
	tx.overflows = append(tx.overflows, Overflow{What: what, KeptFor: card.ID})
	return nil
}

// keepSQL stores the entries that a query gives. One that a client has sent back is not stored twice.
func keepSQL(entries string, now int64) string {
	return fmt.Sprintf(`INSERT INTO remit_kept_v1 (card_id, kind, entry_id, entry_json, content, kept_at)
		SELECT card_id, kind, entry_id, entry_json, (
			SELECT CAST(content AS BLOB) FROM workboard_attachment_blobs WHERE attachment_id = entry_id AND kind = '%s'
		), %d FROM (%s) AS given
		WHERE NOT EXISTS (SELECT 1 FROM remit_kept_v1 AS kept INDEXED BY remit_kept_v1_entry
			WHERE (kept.entry_id, kept.card_id, kept.entry_json) = (given.entry_id, given.card_id, given.entry_json))`,
		kindAttachment, now, entries)
}

// Kept is what has been pushed off a card, in the lists that held it and in the order in which it went.
type Kept struct {
	Comments    []Comment    `json:"comments"`
	Links       []Link       `json:"links"`
	Proof       []Proof      `json:"proof"`
	Artifacts   []Artifact   `json:"artifacts"`
	Attachments []Attachment `json:"attachments"`
	// Count includes the entries that a limit left out of the lists.
	Count int `json:"count"`
}

// AllKept is the limit of [Tx.Kept] that leaves nothing out.
const AllKept = -1

// Kept reads the entries that were last pushed off a card, up to a limit.
func (tx *Tx) Kept(card *Card, limit int) (kept Kept, err error) {
	if present, err := tx.hasKept(); !present {
		return kept, err
	}
	const count = "SELECT count(*) FROM remit_kept_v1 WHERE card_id = ?"
	if err := tx.conn.QueryRowContext(tx.ctx, count, card.ID).Scan(&kept.Count); err != nil {
		return kept, err
	}
	const newest = `SELECT kind, entry_json FROM (
		SELECT number, kind, entry_json FROM remit_kept_v1 WHERE card_id = ? ORDER BY number DESC LIMIT ?
	) ORDER BY number`
	err = tx.each(newest, []any{card.ID, limit}, func(rows *sql.Rows) error {
		var kind string
		var entry []byte
		if err := rows.Scan(&kind, &entry); err != nil {
			return err
		}
		if kept.add(kind, entry) != nil { // the error may quote the entry
			tx.report(Damage{Problem: "an entry that was kept for card " + card.ID + " cannot be read"})
		}
		return nil
	})
	for i := range kept.Attachments {
		kept.Attachments[i].CardID = card.ID
	}
	card.hideQuotesIn(new(kept.Lists()))
	return kept, err
}

// Lists gives the entries as a card would hold them. They are not copied.
func (k Kept) Lists() Metadata {
	return Metadata{
		Comments: k.Comments, Links: k.Links, Proof: k.Proof, Artifacts: k.Artifacts, Attachments: k.Attachments,
	}
}

func (k *Kept) add(kind string, entry []byte) error {
	switch kind {
	case kindComment:
		return appendDecoded(&k.Comments, entry)
	case kindLink:
		return appendDecoded(&k.Links, entry)
	case kindProof:
		return appendDecoded(&k.Proof, entry)
	case kindArtifact:
		return appendDecoded(&k.Artifacts, entry)
	case kindAttachment:
		return appendDecoded(&k.Attachments, entry)
	}
	return errors.New("unknown kind")
}

func appendDecoded[T any](list *[]T, text []byte) error {
	var item T
	err := json.Unmarshal(text, &item, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		*list = append(*list, item)
	}
	return err
}

func (tx *Tx) hasKept() (bool, error) {
	columns, err := sqlite.Columns(tx.ctx, tx.conn, KeptTable.Name)
	return len(columns) > 0, err
}
