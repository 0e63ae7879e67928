package board

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func (b *testBoard) kept(id string, limit int) (card *Card, kept Kept) {
	b.t.Helper()
	err := b.Read(b.t.Context(), func(tx *Tx) (err error) {
		card, err = tx.Card(id)
		if err == nil {
			kept, err = tx.Kept(card, limit)
		}
		return err
	})
	if err != nil {
		b.t.Fatal(err)
	}
	return card, kept
}

// listOf gives a JSON list of entries that have ids and times, and these further members.
func listOf(count int, members string) string {
	var entries []string
	for i := range count {
		entries = append(entries, fmt.Sprintf(`{"id": "e%d", "createdAt": 1, %s}`, i, members))
	}
	return "[" + strings.Join(entries, ",") + "]"
}

func TestEveryEntryIsOnItsCardOrKept(t *testing.T) {
	t.Parallel()
	writes := []struct {
		step   anyStep
		params string
	}{
		{loosely((*Tx).Comment), `"body": "%s"`},
		{loosely((*Tx).Promote), `"reason": "%s"`},
		{loosely((*Tx).AddLink), `"url": "https://example.org/%s"`},
		{loosely((*Tx).AddProof), `"note": "%s"`},
		{loosely((*Tx).AddArtifact), `"path": "/%s"`},
		{loosely((*Tx).AddAttachment), `"fileName": "f", "note": "%s", "contentBase64": "YQ=="`},
	}
	b, dice := newTestBoard(t), rand.New(rand.NewPCG(1, 2))
	id := do(b, (*Tx).Create, `{"title": "A"}`).ID
	var marks []string
	for i := range 330 {
		write, mark := writes[dice.IntN(len(writes))], fmt.Sprintf("mark-%d-", i)
		text := mark + strings.Repeat("x", dice.IntN(2)*i) // the counts bind first, and later the size
		// An attachment is refused once nothing less needed is left.
		if _, err := try(b, write.step, `{"id": "%s", `+write.params+"}", id, text); err == nil {
			marks = append(marks, mark)
		}
	}
	card, kept := b.kept(id, AllKept)
	all := jsonOf(t, card) + jsonOf(t, kept)
	for _, mark := range marks {
		if count := strings.Count(all, mark); count != 1 {
			t.Errorf("%s is there %d times", mark, count)
		}
	}
	lengths := []int{len(kept.Comments), len(kept.Links), len(kept.Proof), len(kept.Artifacts), len(kept.Attachments)}
	if slices.Contains(lengths, 0) || len(marks) < 275 {
		t.Errorf("%d writes were accepted, and the kept lists have the lengths %v", len(marks), lengths)
	}
}

func TestWhatARequestsListsOverflowIsKeptOnce(t *testing.T) {
	for list, members := range map[string]string{
		"comments": `"body": "b"`, "links": `"url": "https://example.org"`,
		"proof": `"label": "l"`, "artifacts": `"path": "/p"`,
	} {
		b := newTestBoard(t)
		metadata := `"metadata": {"` + list + `": ` + listOf(55, members) + "}"
		id := do(b, (*Tx).Create, `{"title": "A", `+metadata+"}").ID
		for _, write := range []string{"the creation", "the same lists again"} {
			card, kept := b.kept(id, AllKept)
			if stayed := len(card.Metadata.contributions()); kept.Count == 0 || stayed+kept.Count != 55 {
				t.Errorf("%s after %s: %d are on the card, and %d kept", list, write, stayed, kept.Count)
			}
			do(b, (*Tx).Update, `{"id": "%s", `+metadata+"}", id)
		}
		_, last := b.kept(id, 2)
		if len(new(last.Lists()).contributions()) != 2 || strings.Contains(jsonOf(t, last), `"e0"`) {
			t.Errorf("the last two %s are %s", list, jsonOf(t, last))
		}
	}
}

func TestWhatIsDeletedOnPurposeIsNotKept(t *testing.T) {
	b := newTestBoard(t)
	id := do(b, (*Tx).Create, `{"title": "A", "metadata": {"comments": `+listOf(3, `"body": "b"`)+"}}").ID
	card := do(b, (*Tx).AddAttachment, `{"id": "%s", "fileName": "f", "contentBase64": "YQ=="}`, id)
	do(b, (*Tx).DeleteAttachment, `{"id": "%s", "attachmentId": "%s"}`, id, card.Metadata.Attachments[0].ID)
	do(b, (*Tx).Update, `{"id": "%s", "metadata": {"comments": []}}`, id)
	if tables := b.sql("SELECT count(*) FROM sqlite_schema WHERE name GLOB 'remit_*'"); tables != "0" {
		t.Errorf("remit has added %s tables and indexes", tables)
	}
}

func TestARefusedWriteKeepsNothing(t *testing.T) {
	b := newTestBoard(t)
	b.KeepAll = true
	id := do(b, (*Tx).Create, `{"title": "A", "metadata": {"comments": `+listOf(49, `"body": "b"`)+"}}").ID
	do(b, (*Tx).Comment, `{"id": "%s", "body": "The last that fits"}`, id)
	_, err := try(b, (*Tx).Comment, `{"id": "%s", "body": "One more"}`, id)
	if card, kept := b.kept(id, AllKept); err == nil || kept.Count != 0 || card.Metadata.Comments[0].ID != "e0" {
		t.Errorf("%v, and %+v is kept", err, kept)
	}
}

func TestKeptEntriesHideTheClaimsToken(t *testing.T) {
	const token = "a-token-that-is-long-enough"
	b := newTestBoard(t)
	var notes []Overflow
	b.OnOverflow = func(o Overflow) { notes = append(notes, o) }
	id := do(b, (*Tx).Create, `{"title": "A", "metadata": {"claim": {"ownerId": "a", "token": "%s"}, "comments": `+
		listOf(51, `"body": "I have `+token+`"`)+"}}", token).ID
	_, kept := b.kept(id, AllKept)
	if said := jsonOf(t, kept) + fmt.Sprint(notes); strings.Contains(said, token) || strings.Count(said, Redacted) != 2 {
		t.Error(said)
	}
}

func TestKeptAttachmentsHaveALimitThatStopsNoOtherWrite(t *testing.T) {
	t.Parallel()
	const add = `{"id": "%s", "fileName": "f", "contentBase64": "%s"}`
	b := newTestBoard(t)
	id, other := do(b, (*Tx).Create, `{"title": "A"}`).ID, do(b, (*Tx).Create, `{"title": "B"}`).ID
	content := []byte{0, 0xff}
	first := do(b, (*Tx).AddAttachment, add, id, base64.StdEncoding.EncodeToString(content)).Metadata.Attachments[0]
	for range 20 {
		do(b, (*Tx).AddAttachment, add, id, "YQ==")
	}
	got := do(b, (*Tx).Attachment, `{"id": "%s", "kept": true}`, first.ID)
	if got.Attachment != first || !bytes.Equal(got.Content, content) {
		t.Errorf("read back %+v", got)
	}
	if _, err := try(b, (*Tx).Attachment, `{"id": "%s"}`, first.ID); err == nil {
		t.Error("OpenClaw's method gives an attachment that OpenClaw does not have")
	}

	b.sql("UPDATE remit_kept_v1 SET content = zeroblob(?)", maxKeptBytes)
	if _, err := try(b, (*Tx).AddAttachment, add, id, "YQ=="); err == nil {
		t.Error("an attachment beyond the limit is accepted")
	}
	do(b, (*Tx).Block, `{"id": "%s", "reason": "Still possible"}`, id)
	const remove = `{"id": "%s", "attachmentId": "%s", "kept": true}`
	if _, err := try(b, (*Tx).DeleteAttachment, remove, other, first.ID); err == nil {
		t.Error("it is deleted through another card")
	}
	do(b, (*Tx).DeleteAttachment, remove, id, first.ID)
	do(b, (*Tx).AddAttachment, add, id, "YQ==")
}
