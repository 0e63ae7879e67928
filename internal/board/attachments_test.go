package board

import (
	"bytes"
	"encoding/base64"
	"testing"
)

func TestAttachmentIsCanonicalBase64WithinItsLimit(t *testing.T) {
	const add = `{"id": "%s", "fileName": "f", "contentBase64": "%s"}`
	b := newTestBoard(t)
	id := do(b, (*Tx).Create, `{"title": "A"}`).ID
	largest := bytes.Repeat([]byte{0xff}, MaxAttachmentBytes)
	for _, bad := range []string{
		"", "YQ", "YR==", `YQ==\n`, " YQ==", "-_-_", base64.StdEncoding.EncodeToString(append(largest, 0)),
	} {
		if _, err := try(b, (*Tx).AddAttachment, add, id, bad); err == nil {
			t.Errorf("%.20q is accepted", bad)
		}
	}
	first := do(b, (*Tx).AddAttachment, add, id, base64.StdEncoding.EncodeToString(largest)).Metadata.Attachments[0]
	got := do(b, (*Tx).Attachment, `{"id": "%s"}`, first.ID)
	if got.Attachment != first || !bytes.Equal(got.Content, largest) {
		t.Errorf("read back %+v", got.Attachment)
	}
	for range 20 {
		do(b, (*Tx).AddAttachment, add, id, "YQ==")
	}
	if blobs := b.sql("SELECT count(*) || ' ' || max(length(content)) FROM workboard_attachment_blobs"); blobs != "20 1" {
		t.Errorf("the number and greatest size of the blobs: %s", blobs)
	}
}
