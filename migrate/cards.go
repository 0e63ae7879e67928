package migrate

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/sqlite"
)

// cardPlacer places cards, with their parts, and attachments.
type cardPlacer struct {
	to        *target
	leftovers map[string]bool // deleted cards whose parts are still there
	renamed   int
}

func (p *cardPlacer) place(ctx context.Context, rec record) (outcome, error) {
	if p.leftovers[rec.key] {
		return undecided, conflict("the board still has parts of a deleted card with this id")
	}
	added, err := p.to.insert(ctx, rec.rows[0])
	if err != nil {
		return undecided, err
	}
	if !added {
		return p.compare(ctx, rec)
	}
	for _, part := range rec.rows[1:] {
		if err := p.insertPart(ctx, part); err != nil {
			return undecided, err
		}
	}
	return migrated, nil
}

// insertPart gives a part a new id if its own is taken. The legacy store let cards share one.
func (p *cardPlacer) insertPart(ctx context.Context, part sqlite.Row) error {
	added, err := p.to.insert(ctx, part)
	if added || err != nil {
		return err
	}
	if at := part.Table.Index("id"); at >= 0 {
		part.Values[at] = spareID(part.Table, part.Text("card_id"), part.Text("id"), part.Values[1])
		added, err = p.to.insert(ctx, part)
		if added || err != nil {
			p.renamed++
			return err
		}
	}
	return fmt.Errorf("%s has no free key for one of the card's parts", part.Table.Name)
}

// spareID is the same on every run, so that a later one recognises the renamed part.
func spareID(in *sqlite.Table, cardID, id string, ordinal any) string {
	return uuid.NewSHA1(uuid.NameSpaceOID, fmt.Appendf(nil, "remit/1 %s %q %q %d", in.Name, cardID, id, ordinal)).String()
}

func (p *cardPlacer) compare(ctx context.Context, rec record) (outcome, error) {
	stored, err := p.to.Find(ctx, board.CardsTable, "id", rec.key)
	if err != nil {
		return undecided, err
	}
	if len(stored) == 0 {
		return undecided, conflict("it collides with another card")
	}
	differing := sqlite.Differing(rec.rows[0], stored[0])
	for _, child := range board.CardChildren {
		stored, err = p.to.Find(ctx, child.Table, "card_id", rec.key)
		if err != nil {
			return undecided, err
		}
		parts := slices.DeleteFunc(slices.Clone(rec.rows), func(row sqlite.Row) bool { return row.Table != child.Table })
		if !slices.EqualFunc(parts, stored, samePart) {
			differing = append(differing, child.Field)
		}
	}
	return verdict(differing)
}

func samePart(legacy, stored sqlite.Row) bool {
	differing := sqlite.Differing(legacy, stored)
	return len(differing) == 0 || slices.Equal(differing, []string{"id"}) &&
		stored.Text("id") == spareID(legacy.Table, legacy.Text("card_id"), legacy.Text("id"), legacy.Values[1])
}

// maxAttachments is well above the 20 that OpenClaw keeps on a card.
const maxAttachments = 256

// placeAttachment stores the content under the id by which its card lists it.
func (p *cardPlacer) placeAttachment(ctx context.Context, rec record) (outcome, error) {
	id, err := p.listedID(ctx, rec)
	if err != nil {
		return undecided, err
	}
	rec.rows[0].Values[0] = id
	return p.to.placeRow(ctx, rec.rows[0], nil)
}

func (p *cardPlacer) listedID(ctx context.Context, rec record) (string, error) {
	index := board.AttachmentsChild.Table
	if own, err := p.to.has(ctx, index, rec.key, rec.cardID); own || err != nil {
		return rec.key, err
	}
	if listed, err := p.to.has(ctx, index, rec.key, ""); err != nil {
		return "", err
	} else if !listed {
		return "", &flaw{"orphan", "no card on the board lists this attachment"}
	}
	// Another card has the id, so the attachment's own card may list it under a spare one.
	for ordinal := range maxAttachments {
		spare := spareID(index, rec.cardID, rec.key, ordinal)
		if own, err := p.to.has(ctx, index, spare, rec.cardID); own || err != nil {
			return spare, err
		}
	}
	return rec.key, nil
}

// leftoverParts finds cards that were deleted with foreign keys off, as the sqlite3 shell does.
func leftoverParts(ctx context.Context, conn *sql.Conn) (map[string]bool, error) {
	if conn == nil {
		return nil, nil
	}
	if columns, err := sqlite.Columns(ctx, conn, board.CardsTable.Name); len(columns) == 0 {
		return nil, err
	}
	ids := map[string]bool{}
	for _, child := range board.CardChildren {
		const cardless = "WHERE card_id NOT IN (SELECT id FROM workboard_cards)"
		err := sqlite.Scan(ctx, conn, child.Only([]string{"card_id"}), cardless, func(row sqlite.Row) error {
			ids[row.Text("card_id")] = true
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}
