package migrate

import (
	"context"
	"fmt"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// HeldRecord is a held record as it is stored. No field holds a claim token.
type HeldRecord struct {
	Held
	// Title is what a person knows it by, on one line: a card's title, a board's name, a subscription's target,
	// an attachment's file name, a flow's goal or a task's label. It is empty where the record has lost that.
	Title string `json:"title"`
	ID    string `json:"id"`   // tells apart the records that are held under one key
	File  string `json:"file"` // where it came from
	Size  int    `json:"size"`
	// Differences compares it with the record that is in use now, if there is one.
	Differences []Difference `json:"differences"`
}

// ListHeld describes every held record, or those whose name starts with prefix. A record's name is
// SOURCE/KEY, or SOURCE/KEY@ID. It changes nothing.
func ListHeld(ctx context.Context, options Options, prefix string) ([]HeldRecord, error) {
	const byPrefix = "WHERE instr(source || '/' || record_key || '@' || id, ?) = 1 ORDER BY rowid"
	all := []HeldRecord{}
	for _, name := range []string{statedir.BoardDB, statedir.SharedDB} {
		err := readHome(ctx, options, name, func(h *home) error {
			return sqlite.Scan(ctx, h.conn, heldTable, byPrefix, func(row sqlite.Row) error {
				record, err := h.describe(ctx, keptOf(row))
				all = append(all, record)
				return err
			}, prefix)
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	titleDeliveries(all)
	return all, nil
}

func (h *home) describe(ctx context.Context, kept *keptRecord) (HeldRecord, error) {
	title, err := h.title(ctx, kept)
	if err != nil {
		return HeldRecord{}, err
	}
	differences, err := h.differences(ctx, kept)
	return HeldRecord{kept.Held, title, kept.shortID(), kept.file, len(kept.original), differences}, err
}

// HeldOriginal gives a held record's original bytes, which can hold secrets.
func HeldOriginal(ctx context.Context, options Options, name string) ([]byte, error) {
	var found *keptRecord
	sh := options.location().Shell()
	err := readHome(ctx, options, databaseOf(name), func(h *home) (err error) {
		found, err = h.findHeld(ctx, sh, name)
		return err
	})
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, notHeld(sh, name)
	}
	return found.original, nil
}
