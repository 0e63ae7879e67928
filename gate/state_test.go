package gate_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/remit/remit/gate"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

func TestStoredSessionOverrides(t *testing.T) {
	for entry, want := range map[string][]string{
		`{}`:                                        nil,
		`{"execHost":" Sandbox "}`:                  nil,
		`{"execHost":"gateway"}`:                    {"sandbox.exec_override"},
		`{"execNode":"laptop"}`:                     {"sandbox.exec_override"},
		`{"sandboxMode":"off"}`:                     {"sandbox.off"},
		`{"sandbox":"required"}`:                    {"sandbox.shared"},
		`{"inheritedToolDeny":["workboard_block"]}`: {"tools.required_blocked"},
		`{"inheritedToolAllow":["read"]}`:           {"tools.required_blocked"},
		`{`:                                         {"session.unreadable"},
	} {
		t.Run(entry, func(t *testing.T) {
			b := sound(t).Build(t)
			const database = "agents/a/agent/openclaw-agent.sqlite"
			b.Exec(t, database, "CREATE TABLE session_nodes (session_key TEXT PRIMARY KEY, entry_json TEXT)")
			b.Exec(
				t, database, "INSERT INTO session_nodes VALUES (?, ?)", "agent:a:subagent:workboard-default-"+b.Card.ID, entry,
			)
			wantCodes(t, b, want...)
		})
	}
}

func nameRelease(t *testing.T, b gatecase.Built, version string) {
	b.Exec(t, statedir.SharedDB, "CREATE TABLE schema_meta (meta_key TEXT, app_version TEXT, schema_version INTEGER)")
	b.Exec(t, statedir.SharedDB, "INSERT INTO schema_meta VALUES ('primary', ?, 18)", version)
}

func TestUnknownReleaseWarns(t *testing.T) {
	b := sound(t).Build(t)
	nameRelease(t, b, "2027.1.1")
	if got := wantCodes(t, b); len(got.Warnings) != 1 || got.Warnings[0].Code != "openclaw.unknown_release" {
		t.Errorf("warnings: %+v", got.Warnings)
	}
}

func TestMissingImage(t *testing.T) {
	c := sound(t)
	c.Config = strings.Replace(c.Config, `"mode":"all"`, `"mode":"all","docker":{"image":"remit-test-absent:1"}`, 1)
	wantCodes(t, c.Build(t), "sandbox.image_missing")
}

func TestChoosingCards(t *testing.T) {
	b := sound(t).Build(t)
	for _, id := range []string{"ab", "abc", "abd", "archived", "done", "damaged"} {
		card := b.Card
		card.ID = id
		b.Store(t, card)
	}
	b.Exec(t, statedir.BoardDB, `UPDATE workboard_cards SET archived_at = 5 WHERE id = 'archived';
		UPDATE workboard_cards SET status = 'done' WHERE id = 'done';
		UPDATE workboard_cards SET automation_json = '{"workspaceAccess":{"unrestricted":"yes"}}' WHERE id = 'damaged'`)
	check := func(ids ...string) (string, error) {
		report, err := gate.Check(t.Context(), options(b, testenv.Engine(t)), ids...)
		var seen []string
		for _, d := range report.Decisions {
			seen = append(seen, d.CardID[:min(8, len(d.CardID))]+strings.Join(append([]string{""}, codes(d.Reasons)...), ":"))
		}
		return strings.Join(seen, " "), err
	}
	if got, err := check(); got != "101c14e1 ab abc abd damaged:card.damaged" {
		t.Errorf("ready cards: %s, error %v", got, err)
	}
	if got, err := check("ab", "101", "do", "arch"); got != "ab 101c14e1 done archived" {
		t.Errorf("named cards: %s, error %v", got, err)
	}
	if _, err := check("a"); err == nil || !strings.Contains(err.Error(), "several cards") {
		t.Errorf("an ambiguous prefix: %v", err)
	}
	for _, id := range []string{"zz", "", "%"} {
		if _, err := check(id); !errors.Is(err, gate.ErrNoCard) {
			t.Errorf("id %q: %v", id, err)
		}
	}
}

func TestZeroOptionsGrantNothing(t *testing.T) {
	b := sound(t).Build(t)
	b.Caller = ""
	if report, err := gate.Check(t.Context(), options(b, "unix://"+b.Path("no-engine.sock"))); err == nil {
		t.Errorf("judged with no caller: %+v", report)
	}
}
