package board

import (
	"context"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
)

// Before it had a database of its own, the board lay in these namespaces of OpenClaw's key-value table.
const (
	LegacyTable = "plugin_state_entries"

	LegacyCards         = "workboard.cards"
	LegacyBoards        = "workboard.boards"
	LegacySubscriptions = "workboard.notify"
	LegacyAttachments   = "workboard.attachments"

	// IsLegacy is the SQL condition for the board's rows of [LegacyTable].
	IsLegacy = "plugin_id = 'workboard' AND namespace IN ('" +
		LegacyCards + "', '" + LegacyBoards + "', '" + LegacySubscriptions + "', '" + LegacyAttachments + "')"
)

// HasLegacyCards reports whether cards wait for a migration. It is for a hint, so a database that
// is absent or cannot be read has none.
func HasLegacyCards(ctx context.Context, state statedir.State) (found bool) {
	const query = "SELECT true FROM " + LegacyTable + " WHERE plugin_id = 'workboard' AND namespace = '" + LegacyCards +
		"' LIMIT 1"
	for _, name := range []string{statedir.EntriesSidecar, statedir.SharedDB} {
		if db, err := sqlite.OpenToRead(ctx, state.Path(name)); err == nil {
			_ = db.QueryRowContext(ctx, query).Scan(&found)
			_ = db.Close()
		}
	}
	return found
}
