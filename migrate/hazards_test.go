package migrate

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/remit/remit/internal/testenv"
)

func TestBadEntryIsHeldWithItsBytes(t *testing.T) {
	sound := cardEntry("bad", "")
	for _, c := range []struct{ value, reason string }{
		{`{"version":1,"card":{"metadata":{"claim":{"token":"SECRET`, "not valid JSON"},
		{"", "not valid JSON"},
		{sound + "x", "not valid JSON"},
		{"[1]", "the entry is not an object"},
		{strings.Replace(sound, `"version":1`, `"version":2`, 1), "version is not 1"},
		{strings.Replace(sound, `"version":1,`, "", 1), "no version"},
		{`{"version":1}`, "no card"},
		{cardEntry("other", ""), "differs from the entry's key"},
		{strings.Replace(sound, `"T"`, `""`, 1), "card.title is missing"},
		{
			cardEntry("bad", `,"execution":{"id":"e","mode":"manual","status":"idle","updatedAt":1}`),
			"card.execution.startedAt is missing",
		},
		{cardEntry("bad", `,"metadata":{"comments":[{"id":"c","createdAt":1}]}`), "card.metadata.comments.body is missing"},
		{cardEntry("bad", `,"startedAt":"SECRET"`), "card.startedAt is not a number"},
		{cardEntry("bad", `,"startedAt":1e30`), "out of range"},
		{cardEntry("bad", `,"labels":[null]`), "holds a null"},
		{cardEntry("bad", `,"events":{}`), "not a list"},
		{cardEntry("bad", `,"x":`+strings.Repeat("[", 20_000)), "not valid JSON"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			t.Parallel()
			in := newInstall(t)
			in.put(sidecarDB, cardsSource, "bad", c.value, 1)
			in.put(sidecarDB, cardsSource, "good", cardEntry("good", ""), 2)
			result := in.migrate()
			equal(t, "held", heldKeys(result), []string{"workboard.cards/bad"})
			if reason := result.Held[0].Reason; !strings.Contains(reason, c.reason) || strings.Contains(reason, "SECRET") {
				t.Errorf("reason %q", reason)
			}
			equal(t, "cards", in.text(boardDB, "SELECT id FROM workboard_cards"), "good")
			equal(t, "original", in.text(boardDB, "SELECT CAST(original AS TEXT) FROM remit_held_v1"), c.value)
		})
	}
}

func TestOddValuesMigrate(t *testing.T) {
	in := newInstall(t)
	in.put(sidecarDB, cardsSource, "a",
		strings.Replace(cardEntry("a", `,"notes":"a\u0000b\ud800","startedAt":7.9,"agentId":"","novel":[1],
		"execution":{"mode":"manual"},"metadata":{"claim":{ "token": "<&>", "novel": 1 }}`), "todo", "someday", 1), 1)
	in.migrate()
	equal(t, "the card", in.query(boardDB,
		"SELECT status, notes, started_at, agent_id, claim_json, board_id FROM workboard_cards"), []map[string]any{{
		"status": "someday", "notes": "a\x00b\uFFFD", "started_at": int64(7), "agent_id": "",
		"claim_json": `{"token":"<&>","novel":1}`, "board_id": "default",
	}})
	equal(t, "the archive keeps unknown fields",
		in.text(sidecarDB+".migrated", "SELECT instr(value_json, 'novel') > 0 FROM plugin_state_entries"), "1")
}

func TestTheLaterPartGetsANewID(t *testing.T) {
	const attempt = `{"id":"s","status":"failed","startedAt":1}`
	in := newInstall(t)
	fill := func() {
		in.put(sidecarDB, cardsSource, "z-early", cardEntry("z-early", `,"metadata":{"attempts":[`+attempt+`]}`), 1)
		in.put(sidecarDB, cardsSource, "a-late", cardEntry("a-late", `,"metadata":{"attempts":[`+attempt+","+attempt+`]}`), 2)
	}
	fill()
	equal(t, "renamed", in.migrate().Renamed, 2)
	equal(t, "keeps the id", in.text(boardDB, "SELECT card_id FROM workboard_card_attempts WHERE id = 's'"), "z-early")
	fill()
	again := in.migrate()
	equal(t, "met again", again.Sources, []Tally{{Source: cardsSource, Found: 2, Present: 2}})
	equal(t, "second archive", again.Retired, []Retired{{File: sidecarDB, Archive: sidecarDB + ".migrated.2"}})
}

func TestContentFollowsARenamedAttachment(t *testing.T) {
	in := newInstall(t)
	attachment := func(card string) string {
		return fmt.Sprintf(`{"id":"f","cardId":%q,"fileName":"n","byteSize":9,"createdAt":1}`, card)
	}
	for i, card := range []string{"a", "b"} {
		in.put(sidecarDB, cardsSource, card, cardEntry(card, `,"metadata":{"attachments":[`+attachment(card)+`]}`), i)
	}
	in.put(sidecarDB, attachmentsSource, "f", `{"version":1,"attachment":`+attachment("b")+`,"contentBase64":"aGk="}`, 1)
	in.migrate()
	equal(t, "content by card",
		in.text(boardDB, `SELECT card_id || ':' || coalesce(CAST(content AS TEXT), '-') FROM workboard_card_attachments
		LEFT JOIN workboard_attachment_blobs ON attachment_id = id ORDER BY card_id`), "a:- b:hi")
}

func TestEachSchemaIsComparedAsRows(t *testing.T) {
	t.Parallel()
	schemas, err := os.ReadDir(testenv.Testdata("schemas"))
	check(t, err)
	for _, schema := range schemas {
		t.Run(schema.Name(), func(t *testing.T) {
			in := newInstall(t)
			empty, err := os.ReadFile(testenv.Testdata("schemas", schema.Name()))
			check(t, err)
			in.write(boardDB, empty)
			const markers = "SELECT id FROM workboard_schema_migrations"
			before := in.text(boardDB, markers)
			entry := func(id, claim, kind string) {
				in.put(sharedDB, cardsSource, id, cardEntry(id, fmt.Sprintf(`,"events":[{"id":"e%s","kind":%q,"at":1}],
					"metadata":{"lifecycleStatusSourceUpdatedAt":5,"claim":%s}`, id, kind, claim)), 1)
			}
			entry("same", `{"a":1,"b":2}`, "created")
			entry("edited", "{}", "created")
			entry("deleted", "{}", "created")
			in.put(sharedDB, boardsSource, "b",
				`{"version":1,"board":{"id":"b","createdAt":1,"updatedAt":1,"automationJobId":"j"}}`, 1)
			equal(t, "held", heldKeys(in.migrate()), []string{})
			equal(t, "markers", in.text(boardDB, markers), before)
			equal(t, "a later column", in.text(boardDB, "SELECT automation_job_id FROM workboard_boards"), "j")

			in.exec(boardDB, "DELETE FROM workboard_cards WHERE id = 'deleted'; DROP INDEX workboard_card_events_card_idx")
			entry("same", `{"b":2,"a":1}`, "created")
			entry("edited", "{}", "moved")
			entry("deleted", "{}", "created")
			equal(t, "tally", in.migrate().Sources, []Tally{{Source: cardsSource, Found: 3, Present: 1, Held: 2}})
			equal(t, "the target is kept", in.text(boardDB, "SELECT DISTINCT kind FROM workboard_card_events"), "created")
		})
	}
}

func TestTheLaterLiveCopyWins(t *testing.T) {
	in := newInstall(t)
	for id, times := range map[string][2]int{"a": {2, 1}, "b": {1, 2}, "c": {1, 1}, "d": {1, 2}} {
		in.put(sidecarDB, cardsSource, id, cardEntry(id, `,"notes":"sidecar"`), times[0])
		in.put(sharedDB, cardsSource, id, cardEntry(id, `,"notes":"shared"`), times[1])
	}
	in.exec(sharedDB, "UPDATE plugin_state_entries SET expires_at = 5 WHERE entry_key = 'd'")
	equal(t, "tally", in.migrate().Sources, []Tally{
		{Source: cardsSource, Found: 8, Migrated: 4, Superseded: 3, Expired: 1},
	})
	equal(t, "winners", in.text(boardDB, "SELECT notes FROM workboard_cards ORDER BY id"), "sidecar shared shared sidecar")
}

func TestArchiveHoldsWhatWasInTheWAL(t *testing.T) {
	in := copyCase(t, "crash-wal")
	in.migrate()
	equal(t, "entries", in.text(sidecarDB+".migrated", "SELECT count(*) FROM plugin_state_entries"), "9")
}

func TestOneBadFlowOrTaskStopsNoOther(t *testing.T) {
	in := copyCase(t, "flows-no-shared-db")
	in.exec(
		flowsDB, "UPDATE flow_runs SET status = 'odd' WHERE rowid = 1; UPDATE flow_runs SET updated_at = 7.5 WHERE rowid = 2",
	)
	in.exec(tasksDB, `PRAGMA foreign_keys = OFF;
		UPDATE task_runs SET status = 'odd' WHERE task_id IN (SELECT task_id FROM task_delivery_state);
		INSERT INTO task_delivery_state (task_id) VALUES ('nobody')`)
	equal(t, "tally", in.migrate().Sources, []Tally{
		{Source: cardsSource, Found: 4, Migrated: 4},
		{Source: "flow_runs", Found: 5, Migrated: 4, Held: 1},
		{Source: "task_runs", Found: 3, Migrated: 2, Held: 1},
		{Source: "task_delivery_state", Found: 2, Orphaned: 1, Held: 1},
	})
	equal(t, "truncated", in.text(sharedDB, "SELECT min(updated_at) FROM flow_runs"), "7")
	equal(t, "version", in.text(sharedDB, "PRAGMA user_version"), "0")

	check(t, os.Rename(in.path(flowsDB+".migrated"), in.path(flowsDB)))
	in.exec(
		flowsDB, "UPDATE flow_runs SET goal = 'older' WHERE rowid = 3; UPDATE flow_runs SET flow_id = 'new' WHERE rowid = 4",
	)
	equal(t, "tally", in.migrate().Sources, []Tally{{Source: "flow_runs", Found: 5, Migrated: 1, Present: 2, Held: 2}})
	equal(t, "the target is kept", in.text(sharedDB, "SELECT count(*) FROM flow_runs WHERE goal = 'older'"), "0")
}

func TestTasksFillTheColumnsOfALaterSchema(t *testing.T) {
	in := copyCase(t, "flows-old-columns")
	in.exec(sharedDB, "ALTER TABLE task_runs ADD COLUMN requester_agent_id TEXT; PRAGMA user_version = 18")
	in.meets("flows-old-columns", in.migrate())
	equal(t, "version", in.text(sharedDB, "PRAGMA user_version"), "18")
}
