package enforce

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
)

const cardRows = `
	INSERT INTO workboard_cards (id, agent_id, status, run_id, claim_json, automation_json,
		board_id, title, priority, position, created_at, updated_at)
	SELECT *, 'b', 't', 'normal', 0, 0, 0 FROM (VALUES
		('My:Card', 'A', 'running', 'workboard:My:Card:20', '{"claimedAt":10}', '{"boardId":"ops-eu"}'),
		('early', 'a', 'running', 'workboard:early:5', '{"claimedAt":10}', NULL),
		('done', 'a', 'done', 'workboard:done:20', NULL, NULL),
		('y-z', 'a', 'todo', NULL, NULL, '{"boardId":"x"}'),
		('z', 'a', 'todo', NULL, NULL, '{"boardId":"x-y"}'),
		('torn', 'a', 'todo', NULL, '{', '{'))`

// newState has two agents without a sandbox, so only an admin may start a card. No Gateway runs.
func newState(t *testing.T) (statedir.Location, statedir.State) {
	t.Helper()
	root := testenv.Root(t)
	where := statedir.Location{StateDir: filepath.Join(root, "state"), WorkDir: root,
		Environ: []string{
			"HOME=" + root, "DOCKER_HOST=unix://" + filepath.Join(root, "no-engine.sock"), "OPENCLAW_GATEWAY_PORT=1",
		}}
	database := filepath.Join(where.StateDir, statedir.BoardDB)
	must(t, sqlite.CreateEmpty(database))
	must(t, os.WriteFile(filepath.Join(where.StateDir, "openclaw.json"), fmt.Appendf(nil,
		`{gateway: {port: %d, auth: {mode: "token", token: "t"}},
		  agents: {ownership: "explicit", entries: {a: {workspace: "~/a"}, b: {workspace: "~/b"}}}}`, testenv.FreePort(t)),
		0o600))
	db, err := sqlite.Open(t.Context(), database, nil)
	must(t, err)
	defer db.Close()
	conn, err := db.Conn(t.Context())
	must(t, err)
	defer conn.Close()
	must(t, board.EnsureSchema(t.Context(), conn, time.Now()))
	_, err = conn.ExecContext(t.Context(), cardRows)
	must(t, err)
	state, err := statedir.Locate(where)
	must(t, err)
	return where, state
}

func runBy(caller, sessionKey, runID string) Session {
	return Session{Key: sessionKey, RunID: runID, Caller: caller}
}

func TestVerdictsAtAStart(t *testing.T) {
	const admin, write, prefix = "operator.admin", "operator.write", "agent:a:subagent:workboard-"
	const key, runID = prefix + "ops-eu-my-card", "workboard:My:Card:20"
	where, state := newState(t)
	for _, c := range []struct {
		name, mode string
		run        Session
		card, code string
		blocks     bool
	}{
		{"an admin's dispatch", "", runBy(admin, key, runID), "My:Card", "", false},
		{"a session key alone", "", runBy(admin, key, "chat"), "My:Card", "", false},
		{"a writer's dispatch", "", runBy(write, key, runID), "My:Card", "sandbox.off", true},
		{"an unknown caller", "", runBy("unknown", key, runID), "My:Card", "sandbox.off", true},
		{"observing", "observe", runBy(write, key, runID), "My:Card", "sandbox.off", false},
		{
			"a run id that is stored later", "", runBy(write, prefix+"default-early", "workboard:early:10"), "early",
			"sandbox.off", true,
		},
		{"a chat beside the worker", "", runBy(write, key, "chat"), "My:Card", "sandbox.off", false},
		{"another run id beside the worker", "", runBy(write, key, "workboard:My:Card:30"), "My:Card", "sandbox.off", false},
		{"a done card", "", runBy(write, prefix+"default-done", "workboard:done:20"), "done", "sandbox.off", false},
		{"two cards", "", runBy(admin, key, "workboard:done:20"), "done", codeMismatch, false},
		{
			"another agent", "", runBy(admin, "agent:b:subagent:workboard-ops-eu-my-card", "chat"), "My:Card", codeMismatch,
			false,
		},
		{"a key that two cards have", "", runBy(admin, prefix+"x-y-z", "chat"), "", codeMismatch, false},
		{"a prefix of an id", "", runBy(admin, prefix+"default-don", "workboard:don:20"), "don", codeNoCard, false},
		{"no such session", "", runBy(admin, prefix+"default-gone", "chat"), "", codeNoCard, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := &plugin{t: t, where: where, session: c.run, mode: c.mode}
			p.start()
			answer := p.begin()
			listing, err := record.List(t.Context(), state, record.Filter{Limit: 1})
			if err != nil || len(listing.Decisions) != 1 {
				t.Fatal(listing, err)
			}
			record := listing.Decisions[0]
			if answer.Allow != (c.code == "") || record.Allow != answer.Allow || record.CardID != c.card ||
				record.Caller != c.run.Caller || record.PolicyDigest == "" || record.Blocked {
				t.Fatalf("answer %+v\nrecord %+v", answer, record)
			}
			want := fmt.Sprintf("remit refused this run: %s (decision %s)", strings.Join(record.Codes(), ", "), record.ID)
			if !answer.Allow && (!slices.Contains(record.Codes(), c.code) || answer.Message != want) {
				t.Errorf("message %q, want %q with %s", answer.Message, want, c.code)
			}
			// With no Gateway, an attempt to block shows as a problem.
			if tried := strings.Contains(fmt.Sprint(answer.Problems), "could not be blocked"); tried != c.blocks {
				t.Errorf("problems %q, want an attempt to block: %v", answer.Problems, c.blocks)
			}
		})
	}
}

func TestARefusalThatCannotBeRecordedStillRefuses(t *testing.T) {
	where, state := newState(t)
	if err := os.WriteFile(state.Path(statedir.RemitDir), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	p := &plugin{t: t, where: where, session: runBy("operator.admin", "", "workboard:gone:1")}
	p.start()
	answer := p.begin()
	if answer.Allow || !strings.Contains(fmt.Sprint(answer.Problems), "could not be recorded") {
		t.Fatal(answer)
	}
}

func FuzzRunID(f *testing.F) {
	f.Add("a:b:7", int64(12))
	f.Fuzz(func(t *testing.T, id string, at int64) {
		gotID, gotAt, ok := Session{RunID: fmt.Sprintf("workboard:%s:%d", id, at)}.dispatch()
		if !ok || gotID != id || gotAt != at {
			t.Fatal(gotID, gotAt, ok)
		}
	})
}
