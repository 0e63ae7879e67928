// Package damage gives tests a sound board and registry, and the ways to harm them.
package damage

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/flows"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
)

// Case is one way to harm the state that [SoundState] writes.
type Case struct {
	Code   string
	Loose  bool   // possible only before the tables are STRICT
	Card   string // whose updated_at the repair raises
	Harm   string // SQL
	Mended string // a query that is true after the repair
}

// Database names the database that the damage strikes.
func (d Case) Database() string {
	if strings.Contains(d.Harm, "workboard_") {
		return statedir.BoardDB
	}
	return statedir.SharedDB
}

const (
	setCard = "UPDATE workboard_cards SET "
	locked  = `automation_json -> 'workspaceAccess' = '{"unrestricted":false,"roots":[],"writable":false}'`
)

// Cases can be done one by one, or all to the same state.
var Cases = []Case{
	{
		"board.wrong_type", true, "c1", "UPDATE workboard_card_comments SET body = CAST(body AS BLOB) WHERE id = 'm1'",
		"SELECT body = 'SECRET' FROM workboard_card_comments",
	},
	{
		"board.wrong_type", true, "c2",
		setCard + "created_at = '2026-01-01T00:00:00.5Z', started_at = 'soon' WHERE id = 'c2'",
		"SELECT created_at = 1767225600500 AND started_at IS NULL FROM workboard_cards WHERE id = 'c2'",
	},
	{
		"board.wrong_type", true, "c10", setCard + "id = CAST(id AS BLOB) WHERE id = 'c10'",
		"SELECT count(*) FROM workboard_card_attachments WHERE card_id = 'c10'",
	},
	{
		"board.not_text", true, "c4", setCard + "notes = x'61ff62' WHERE id = 'c4'",
		"SELECT notes = 'a' || char(65533) || 'b' FROM workboard_cards WHERE id = 'c4'",
	},
	{
		"board.fractional_time", true, "c3", setCard + "created_at = 1000.75 WHERE id = 'c3'",
		"SELECT created_at = 1000 FROM workboard_cards WHERE id = 'c3'",
	},
	{
		"board.empty_field", false, "c3", setCard + "title = '', status = '' WHERE id = 'c3'",
		"SELECT status = 'blocked' FROM workboard_cards WHERE id = 'c3'",
	},
	{
		"board.empty_field", false, "",
		setCard + "id = '' WHERE id = 'c12'; INSERT INTO workboard_card_labels VALUES ('', 0, 'x')",
		"SELECT count(*) FROM workboard_cards JOIN workboard_card_labels ON card_id = id",
	},
	{
		"board.invalid_json", false, "c4",
		setCard +
			`automation_json = '{"workspaceAccess":{"unrestricted":true', claim_json = '{"token":"SECRET' WHERE id = 'c4'`,
		"SELECT claim_json IS NULL AND " + locked + " FROM workboard_cards WHERE id = 'c4'",
	},
	{
		"board.incomplete_execution", false, "c5",
		setCard + "execution_id = 'e', execution_mode = 'autonomous', execution_status = 'done', " +
			"execution_updated_at = 1500 WHERE id = 'c5'",
		"SELECT execution_started_at = 1500 AND execution_mode = 'autonomous' FROM workboard_cards WHERE id = 'c5'",
	},
	{
		"board.orphan_row", true, "", "INSERT INTO workboard_card_labels VALUES ('gone', 0, 'x')",
		"SELECT count(*) = 0 FROM pragma_foreign_key_check",
	},
	{
		"card.damaged", false, "c6",
		setCard + `automation_json = json_set(automation_json, '$.workspaceAccess.unrestricted', 'yes') WHERE id = 'c6'`,
		"SELECT automation_json ->> '$.workspace.path' = '/srv/a' AND " + locked + " FROM workboard_cards WHERE id = 'c6'",
	},
	{
		"card.damaged", false, "c2",
		setCard + `automation_json = '{"workspace":"/srv","workspaceAccess":{"unrestricted":true}}' WHERE id = 'c2'`,
		"SELECT " + locked + " FROM workboard_cards WHERE id = 'c2'",
	},
	{
		"card.damaged", false, "c1",
		setCard + `automation_json = '{"workspaceAccess":null,"workspaceAccess":{"unrestricted":true}}' WHERE id = 'c1'`,
		"SELECT " + locked + " FROM workboard_cards WHERE id = 'c1'",
	},
	{
		"card.damaged", false, "c5",
		setCard + `automation_json = '{"skills":5,"tenant":"t"}', stale_json = '[]', ` +
			`claim_json = '{"ownerId":"a","expiresAt":"SECRET"}' WHERE id = 'c5'`,
		`SELECT automation_json = '{"tenant":"t"}' AND coalesce(stale_json, ` +
			`claim_json) IS NULL FROM workboard_cards WHERE id = 'c5'`,
	},
	{
		"card.damaged", false, "c11",
		"INSERT INTO workboard_card_diagnostics VALUES ('c11', 9, 'missing_proof', 'warning', 't', 'd', 1, 1, 1, '{}')",
		"SELECT actions_json = '[]' FROM workboard_card_diagnostics WHERE ordinal = 9",
	},
	{
		"claim.no_owner", false, "c7", setCard + "claim_json = json_remove(claim_json, '$.ownerId') WHERE id = 'c7'",
		"SELECT claim_json IS NULL FROM workboard_cards WHERE id = 'c7'",
	},
	{
		"claim.finished_card", false, "c8", setCard + "status = 'review' WHERE id = 'c8'",
		"SELECT claim_json IS NULL AND status = 'review' FROM workboard_cards WHERE id = 'c8'",
	},
	{"execution.released",
		false,
		"c9",
		setCard + `status = 'running', claim_json = NULL, execution_id = 'e', execution_mode = 'autonomous',
		execution_status = 'running', execution_started_at = 1, execution_updated_at = 1 WHERE id = 'c9';
		INSERT INTO workboard_card_events (id, card_id, ordinal, kind, at) VALUES ('claimed', 'c9', 9, 'claimed', 1)`,
		"SELECT status = 'blocked' AND execution_status = 'blocked' FROM workboard_cards WHERE id = 'c9'"},
	{
		"attachment.no_content", false, "c9", "DELETE FROM workboard_attachment_blobs WHERE attachment_id = 'a1'",
		"SELECT group_concat(id) = 'a2' AND 'a1' IN (SELECT entry_json ->> 'id' FROM remit_kept_v1) FROM " +
			"workboard_card_attachments",
	},
	{
		"attachment.wrong_size", false, "c10", "UPDATE workboard_card_attachments SET byte_size = 9 WHERE id = 'a2'",
		"SELECT byte_size = 2 FROM workboard_card_attachments WHERE id = 'a2'",
	},
	{
		"attachment.orphan_blob", false, "", "INSERT INTO workboard_attachment_blobs VALUES ('a3', x'00')",
		"SELECT max(attachment_id) = 'a2' FROM workboard_attachment_blobs",
	},
	{
		"link.missing_card", false, "c11", "UPDATE workboard_card_links SET target_card_id = 'gone' WHERE id = 'l1'",
		"SELECT group_concat(id) = 'l2' AND 'gone' IN (SELECT entry_json ->> 'targetCardId' FROM remit_kept_v1) FROM " +
			"workboard_card_links",
	},
	{
		"registry.wrong_type", false, "", "UPDATE flow_runs SET created_at = 1000.5, goal = CAST(goal AS BLOB)",
		"SELECT created_at = 1000 AND goal = 'SECRET' FROM flow_runs",
	},
	{
		"registry.not_text", false, "", "UPDATE task_runs SET label = x'c328'",
		"SELECT label = char(65533) || '(' FROM task_runs",
	},
	{
		"flow.unknown_value", false, "", "UPDATE flow_runs SET status = 'paused', sync_mode = 'odd'",
		"SELECT status = 'blocked' AND sync_mode = 'managed' AND revision > 0 FROM flow_runs",
	},
	{
		"task.unknown_value", false, "",
		"UPDATE task_runs SET status = 'Timed-Out', delivery_status = 'not-requested', scope_kind = ''",
		"SELECT status = 'timed_out' AND delivery_status = 'not_applicable' AND scope_kind = 'session' FROM task_runs",
	},
}

// SoundState writes a small board, in the schema of a release, and a registry into a state directory.
func SoundState(t testing.TB, stateDir, release string) {
	t.Helper()
	read := func(elem ...string) []byte {
		content, err := os.ReadFile(testenv.Testdata(elem...))
		must(t, err)
		return content
	}
	board, shared := filepath.Join(stateDir, statedir.BoardDB), filepath.Join(stateDir, statedir.SharedDB)
	must(t, sqlite.CreateEmpty(board))
	must(t, os.WriteFile(board, read("schemas", "workboard-"+release+".sqlite"), 0o600))
	ExecSQL(t, board, string(read("damage", "sound-board.sql")))

	must(t, sqlite.CreateEmpty(shared))
	db, err := sqlite.Open(t.Context(), shared, nil)
	must(t, err)
	defer db.Close()
	conn, err := db.Conn(t.Context())
	must(t, err)
	defer conn.Close()
	_, err = conn.ExecContext(t.Context(), "BEGIN")
	must(t, err)
	must(t, flows.EnsureSchema(t.Context(), conn))
	_, err = conn.ExecContext(t.Context(), string(read("damage", "sound-registry.sql"))+"COMMIT")
	must(t, err)
}

// ExecSQL runs statements on a database, and closes it again.
func ExecSQL(t testing.TB, path, statements string) {
	t.Helper()
	db, err := sqlite.Open(t.Context(), path, nil)
	must(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), statements)
	must(t, err)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
