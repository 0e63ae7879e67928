package board

import (
	"cmp"
	"database/sql"
	"encoding/base64"
	"errors"
	"slices"

	"github.com/remit/remit/internal/param"
)

// MaxAttachmentBytes is the size of the largest attachment.
const MaxAttachmentBytes = 262144

// StoredAttachment is an attachment with its content.
type StoredAttachment struct {
	Version    int        `json:"version"`
	Attachment Attachment `json:"attachment"`
	Content    []byte     `json:"contentBase64"`
}

// AttachParams are those of [Tx.AddAttachment].
type AttachParams struct {
	Target
	FileName string         `json:"fileName" required:"yes" help:"the file's name"`
	Content  param.Verbatim `json:"contentBase64" required:"yes" help:"the content in base64, 256 KiB at most"`
	MimeType string         `json:"mimeType" help:"the media type, such as text/plain"`
	Note     string         `json:"note" help:"a short remark"`
}

// AddAttachment stores a file beside a card. The oldest one makes room for it if need be, and is kept.
func (tx *Tx) AddAttachment(in AttachParams) (*Card, error) {
	card, err := tx.Changeable(in.Target)
	if err != nil {
		return nil, err
	}
	var c checker
	card.hideToken(&in.FileName, &in.MimeType, &in.Note) // the content is stored as it is
	name, content := c.required("fileName", in.FileName, 240), c.content(string(in.Content))
	attachment := Attachment{
		ID: newID(), CardID: card.ID, CreatedAt: tx.Now, FileName: name, ByteSize: int64(len(content)),
		MimeType: c.text("mimeType", in.MimeType, 160), Note: c.text("note", in.Note, 400),
	}
	if c.err != nil {
		return nil, c.err
	}
	card, err = tx.Change(card, ChangeOptions{}, func(next *Card) error {
		next.Metadata.Attachments = append(next.Metadata.Attachments, attachment)
		next.dropDiagnostics("missing_proof")
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !slices.Contains(card.Metadata.Attachments, attachment) {
		return nil, refuse("card %s has no room left for an attachment", card.ID)
	}
	if err := tx.checkKeptBytes(card); err != nil {
		return nil, err
	}
	_, err = tx.exec(
		"INSERT INTO workboard_attachment_blobs (attachment_id, content) VALUES (?, ?)", attachment.ID, content,
	)
	return card, err
}

func (c *checker) content(encoded string) []byte {
	content, err := base64.StdEncoding.DecodeString(encoded)
	switch {
	case err != nil || base64.StdEncoding.EncodeToString(content) != encoded:
		c.fail("contentBase64 must be standard base64, with padding and without line breaks")
	case len(content) == 0 || len(content) > MaxAttachmentBytes:
		c.fail("contentBase64 holds %d bytes, and an attachment has 1 to %d", len(content), MaxAttachmentBytes)
	}
	return content
}

// AttachmentID names an attachment.
type AttachmentID struct {
	ID string `json:"id" required:"yes" help:"the attachment's id"`
	WithKept
}

// Attachment reads an attachment.
func (tx *Tx) Attachment(in AttachmentID) (StoredAttachment, error) {
	stored := StoredAttachment{Version: 1}
	if in.ID == "" {
		return stored, refuse("an attachment's id is required")
	}
	var cardID string
	err := tx.conn.QueryRowContext(tx.ctx, `SELECT card_id, content FROM workboard_card_attachments
		JOIN workboard_attachment_blobs ON attachment_id = id WHERE id = ?`, in.ID).Scan(&cardID, &stored.Content)
	if errors.Is(err, sql.ErrNoRows) && in.Kept {
		if kept, err := tx.keptAttachment(in.ID); kept != nil || err != nil {
			return valueOf(kept), err
		}
	}
	if errors.Is(err, sql.ErrNoRows) {
		err = refuse("no such attachment: %s", in.ID)
	}
	if err != nil {
		return stored, err
	}
	cards, damaged, err := tx.load(Filter{
		Summary: true, With: []string{AttachmentsChild.Name}, Where: "id = ?", Args: []any{cardID},
	})
	if len(damaged) > 0 {
		return stored, damaged[0]
	}
	for _, card := range cards {
		for _, attachment := range card.Metadata.Attachments {
			if attachment.ID == in.ID {
				stored.Attachment = attachment
				return stored, nil
			}
		}
	}
	return stored, cmp.Or(err, refuse("no such attachment: %s", in.ID))
}

// DetachParams are those of [Tx.DeleteAttachment].
type DetachParams struct {
	Target
	AttachmentID string `json:"attachmentId" required:"yes" help:"the attachment's id"`
	WithKept
}

// DeleteAttachment removes one of a card's attachments, with its content.
func (tx *Tx) DeleteAttachment(in DetachParams) (*Card, error) {
	return tx.operate(&in, ChangeOptions{}, func(next *Card, c *checker) {
		deleted := dropOldest(&next.Metadata.Attachments, func(a Attachment) bool { return a.ID != in.AttachmentID })
		if !deleted && in.Kept {
			deleted, c.err = tx.deleteKeptAttachment(next, in.AttachmentID)
		}
		if !deleted {
			c.fail("card %s has no attachment with the attachmentId %q", next.ID, in.AttachmentID)
		}
	})
}
