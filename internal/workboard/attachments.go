package workboard

import (
	"database/sql"
	"encoding/base64"
	"errors"
	"slices"
)

// MaxAttachmentBytes is the size of the largest attachment.
const MaxAttachmentBytes = 262144

// StoredAttachment is an attachment with its content.
type StoredAttachment struct {
	Version    int        `json:"version"`
	Attachment Attachment `json:"attachment"`
	Content    []byte     `json:"contentBase64"`
}

// AddAttachment stores a file beside a card. The oldest one makes room for it, if need be.
func (tx *Tx) AddAttachment(in Input) (*Card, error) {
	card, err := tx.Changeable(in)
	if err != nil {
		return nil, err
	}
	var c checker
	texts := card.withoutToken(in) // the content is stored as it is
	name, content := c.required(texts, "fileName", 240), c.content(in)
	attachment := Attachment{
		ID: newID(), CardID: card.ID, CreatedAt: tx.Now, FileName: name, ByteSize: int64(len(content)),
		MimeType: c.text(texts, "mimeType", 160), Note: c.text(texts, "note", 400),
	}
	if c.err != nil {
		return nil, c.err
	}
	card, err = tx.Change(card, How{}, func(next *Card) error {
		m := &next.Metadata
		m.Attachments = append(m.Attachments, attachment)
		m.Diagnostics = slices.DeleteFunc(m.Diagnostics, func(d Diagnostic) bool { return d.Kind == "missing_proof" })
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !slices.Contains(card.Metadata.Attachments, attachment) {
		return nil, refuse("card %s has no room left for an attachment", card.ID)
	}
	_, err = tx.exec("INSERT INTO workboard_attachment_blobs (attachment_id, content) VALUES (?, ?)", attachment.ID, content)
	return card, err
}

func (c *checker) content(in Input) []byte {
	encoded, _ := in["contentBase64"].(string)
	content, err := base64.StdEncoding.DecodeString(encoded)
	switch {
	case err != nil || base64.StdEncoding.EncodeToString(content) != encoded:
		c.fail("contentBase64 must be standard base64, with padding and without line breaks")
	case len(content) == 0 || len(content) > MaxAttachmentBytes:
		c.fail("contentBase64 holds %d bytes, and an attachment has 1 to %d", len(content), MaxAttachmentBytes)
	}
	return content
}

// Attachment reads the attachment that the input's id names.
func (tx *Tx) Attachment(in Input) (StoredAttachment, error) {
	stored := StoredAttachment{Version: 1, Attachment: Attachment{ID: in.Text("id")}}
	a := &stored.Attachment
	if a.ID == "" {
		return stored, refuse("an attachment's id is required")
	}
	err := tx.conn.QueryRowContext(tx.ctx, `SELECT card_id, created_at, file_name, byte_size, mime_type, note, content
		FROM workboard_card_attachments JOIN workboard_attachment_blobs ON attachment_id = id WHERE id = ?`, a.ID).
		Scan(needed(&a.CardID), neededInt(&a.CreatedAt), needed(&a.FileName), neededInt(&a.ByteSize),
			optional(&a.MimeType), optional(&a.Note), &stored.Content)
	if errors.Is(err, sql.ErrNoRows) {
		err = refuse("no such attachment: %s", a.ID)
	}
	if err != nil {
		return stored, err
	}
	cards, _, err := tx.load(Filter{Summary: true, Where: "id = ?", Args: []any{a.CardID}})
	for _, card := range cards {
		card.hideToken(&a.FileName, &a.Note)
	}
	return stored, err
}

// DeleteAttachment removes one of a card's attachments, with its content.
func (tx *Tx) DeleteAttachment(in Input) (*Card, error) {
	card, err := tx.Changeable(in)
	if err != nil {
		return nil, err
	}
	id := in.Text("attachmentId")
	at := slices.IndexFunc(card.Metadata.Attachments, func(a Attachment) bool { return a.ID == id })
	if at < 0 {
		return nil, refuse("card %s has no attachment with the attachmentId %q", card.ID, id)
	}
	return tx.Change(card, How{}, func(next *Card) error {
		next.Metadata.Attachments = slices.Delete(next.Metadata.Attachments, at, at+1)
		return nil
	})
}
