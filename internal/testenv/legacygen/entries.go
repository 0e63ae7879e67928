package legacygen

import (
	"fmt"
	"iter"
)

const (
	epoch     = 1779962400000 // 2026-05-28 10:00 UTC, in Unix milliseconds
	maxBoards = 200
	// maxAttachment keeps the base64 and its JSON within a sidecar value's 64 KiB.
	maxAttachment = 47_000
)

type entry struct {
	namespace, key string
	at             int64
	value          envelope
}

func entries(cards int, seed uint64) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		d := newDice(seed)
		boards := []string{"default"} // which has no entry
		for len(boards) < min(maxBoards, 2+cards/200) {
			b := d.board(fmt.Sprintf("board-%d", len(boards)))
			boards = append(boards, b.ID)
			if !yield(entry{"workboard.boards", b.ID, epoch, envelope{Version: 1, Board: b}}) {
				return
			}
		}
		for i := range cards {
			for _, e := range d.cardEntries(i, boards) {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// cardEntries is a card with its attachments and its subscription.
func (d dice) cardEntries(index int, boards []string) []entry {
	c := newDraft(d, index, d.oneOf(boards...))
	var all []entry
	if d.chance(.15) {
		for i := range d.between(1, 3) {
			content := d.bytes(1 + d.few(9000, maxAttachment-1))
			a := attachment{
				child: c.child("attachment_added"), CardID: c.ID, ByteSize: len(content),
				FileName: fmt.Sprintf("%s-%d.bin", d.oneOf(words...), i), MimeType: "application/octet-stream",
			}
			c.Metadata.Attachments = append(c.Metadata.Attachments, a)
			all = append(all, entry{
				"workboard.attachments", a.ID, a.CreatedAt, envelope{Version: 1, Attachment: &a, ContentBase64: content},
			})
		}
	}
	if d.chance(.05) {
		s := &subscription{
			ID: d.id(), BoardID: c.Metadata.Automation.BoardID, CardID: c.ID, Target: "session:agent:main:main",
			EventKinds: []string{"completed", "failed"}, CreatedAt: c.CreatedAt, UpdatedAt: c.CreatedAt,
		}
		all = append(all, entry{"workboard.notify", s.ID, s.CreatedAt, envelope{Version: 1, Subscription: s}})
	}
	return append(all, entry{"workboard.cards", c.ID, c.UpdatedAt, envelope{Version: 1, Card: &c.card}})
}

func (d dice) board(id string) *board {
	return &board{
		ID: id, Name: d.text(1, 3), Description: d.text(4, 12), Color: fmt.Sprintf("#%06x", d.IntN(1<<24)),
		DefaultWorkspace: d.workspace(), Orchestration: orchestration{DefaultAssignee: "main"},
		CreatedAt: epoch, UpdatedAt: epoch,
	}
}

func (d dice) workspace() *workspace {
	w := &workspace{Kind: d.oneOf("scratch", "dir", "worktree")}
	if w.Kind != "scratch" {
		w.Path = fmt.Sprintf("/srv/claw/repo-%d", d.between(1, 9))
	}
	if w.Kind == "worktree" {
		w.Branch = "main"
	}
	return w
}
