package migrate

import (
	"testing"
	"time"

	"github.com/remit/remit/internal/board"
)

func TestANewBoardEndsWithTheWholeSchema(t *testing.T) {
	in := newInstall(t)
	in.put(sidecarDB, cardsSource, "a", cardEntry("a", ""), 1)
	in.migrate()

	db := in.open("empty.sqlite")
	conn, err := db.Conn(t.Context())
	check(t, err)
	check(t, board.EnsureSchema(t.Context(), conn, time.Now()))
	check(t, conn.Close())
	check(t, db.Close())
	const schema = "SELECT sql FROM sqlite_schema ORDER BY name"
	equal(t, "the schema", in.text(boardDB, schema), in.text("empty.sqlite", schema))
}
