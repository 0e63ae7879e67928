package checkpoint

import (
	"os"
	"strings"
	"testing"

	"github.com/remit/remit/internal/host/checkout"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
)

// The command line's test of this sample reads its edits and contents.
func TestTheReleasedCallsListingsAndMovesAreRead(t *testing.T) {
	state, ctx := newState(t), t.Context()
	dump := must(
		os.ReadFile(testenv.Testdata("released", "v3-runs", "state", "remit", "checkpoints", databaseName+".sql")),
	)
	check(t, sqlite.CreateEmpty(pathIn(state, databaseName)))
	db := must(sqlite.Open(ctx, pathIn(state, databaseName), nil))
	must(db.ExecContext(ctx, strings.ReplaceAll(string(dump), "$WORK", "/w")))
	check(t, db.Close())
	s := open(t, state)

	call := must(s.OpenCalls(ctx))[0]
	equal(t, []string{call.Shown, call.By}, []string{"killed", ByCommand})
	equal(t, call.Areas, []checkout.Area{{Dir: "/w/site"}})
	equal(t, call.ReadOnly, []string{"/w/site/.openclaw/sandbox-skills"})
	equal(t, call.EndsWithUs && !call.Anywhere && call.From.Year() == 2027, true)

	entries := listingsOf(t, s, "/w/site")[1].Entries
	page := entries[len(entries)-1]
	equal(t, page.Name, "index.html")
	equal(t, page.Same(file("<p>old</p>\n")) && page.Stamp.Size == 11, true)

	move := must(s.Moves(ctx, "001798915968919-d69ba5fec6d8"))[0]
	equal(t, move, Move{Repository: "/w/project", Ref: "refs/heads/topic", To: "f5d47d2666ac1c00534bb89bded85c4038cf8b0c"})
}
