package migrate

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/remit/remit/internal/sqlite"
)

// Held records lie in the database that they were meant for, so they commit with the rows that
// did migrate. The table's name carries the format's version.
const heldSQL = `CREATE TABLE IF NOT EXISTS remit_held_v1 (
  id TEXT PRIMARY KEY,
  source TEXT NOT NULL,
  record_key TEXT NOT NULL,
  code TEXT NOT NULL,
  reason TEXT NOT NULL,
  file TEXT NOT NULL,
  original BLOB,
  created_at INTEGER,
  expires_at INTEGER,
  held_at INTEGER NOT NULL
) STRICT`

var heldTable = sqlite.New("remit_held_v1",
	sqlite.Required(sqlite.Text, "id", "source", "recordKey", "code", "reason", "file"),
	sqlite.Optional(sqlite.Blob, "original"),
	sqlite.Optional(sqlite.Integer, "createdAt", "expiresAt", "heldAt"))

// flaw is why a record is held. It names fields but never quotes free text, which may be secret.
type flaw struct{ code, reason string }

func invalid(format string, args ...any) *flaw { return &flaw{"invalid", fmt.Sprintf(format, args...)} }

func conflict(format string, args ...any) *flaw {
	return &flaw{"conflict", fmt.Sprintf(format, args...)}
}

func (f *flaw) Error() string { return f.reason }

func heldID(rec record) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %s", rec.source, rec.key, rec.original)))
}

var resolvedIDs = sqlite.New(resolvedTable, sqlite.Required(sqlite.Text, "id"))

// holdUnlessResolved lets the operator's decision stand when a source offers the same bytes again.
func (r *run) holdUnlessResolved(ctx context.Context, to *target, rec record, why *flaw) (outcome, error) {
	if resolved, err := to.Find(ctx, resolvedIDs, "id", heldID(rec)); len(resolved) > 0 || err != nil {
		return superseded, err
	}
	return held, r.hold(ctx, to, rec, why)
}

// hold keeps a record aside. The same bytes under the same key are kept once.
func (r *run) hold(ctx context.Context, to *target, rec record, why *flaw) error {
	if to.conn != nil && !to.canHold {
		if _, err := to.conn.ExecContext(ctx, heldSQL); err != nil {
			return err
		}
		to.canHold = true
	}
	added, err := to.insert(ctx, sqlite.Row{Table: heldTable, Values: []any{
		heldID(rec), rec.source, rec.key, why.code, why.reason, rec.file, rec.original, rec.createdAt, rec.expiresAt,
		r.now.UnixMilli(),
	}})
	if added {
		r.result.Held = append(r.result.Held, Held{Source: rec.source, Key: rec.key, Code: why.code, Reason: why.reason})
	}
	return err
}

// loadHeld lists what earlier runs held.
func (r *run) loadHeld(ctx context.Context) error {
	r.result.Held = []Held{}
	summary := heldTable.Only([]string{"source", "record_key", "code", "reason"})
	for _, d := range []*database{r.board, r.shared} {
		if d.conn == nil || !d.checked {
			continue
		}
		err := sqlite.Scan(ctx, d.conn, summary, "ORDER BY rowid", func(row sqlite.Row) error {
			r.result.Held = append(r.result.Held, heldOf(row))
			return nil
		})
		if err != nil {
			return fmt.Errorf("%s: %w", d.name, err)
		}
	}
	return nil
}

func heldOf(row sqlite.Row) Held {
	return Held{
		Source: row.Text("source"), Key: row.Text("record_key"), Code: row.Text("code"), Reason: row.Text("reason"),
	}
}
