package enforce

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
)

func TestAChangeToTheCardCountsAtTheNextCall(t *testing.T) {
	for change, code := range map[string]string{
		"UPDATE workboard_cards SET title = 'Another'":                                              "",
		"UPDATE workboard_cards SET status = 'blocked'":                                             "run.revoked",
		"UPDATE workboard_cards SET archived_at = 1":                                                "run.revoked",
		"UPDATE workboard_cards SET agent_id = 'b'":                                                 "run.revoked",
		"UPDATE workboard_cards SET claim_json = NULL":                                              "run.revoked",
		`UPDATE workboard_cards SET claim_json = '{"claimedAt":30}'`:                                "run.revoked",
		`UPDATE workboard_cards SET automation_json = '{"workspace":{"kind":"dir","path":"/srv"}}'`: "run.revoked",
		"UPDATE workboard_cards SET automation_json = '{'":                                          "run.revoked",
		"DELETE FROM workboard_cards":                                                               "run.revoked",
	} {
		t.Run(change, func(t *testing.T) {
			p := newPlugin(t)
			p.begin()
			p.want("", command)
			p.alter(change)
			p.want(code, command)
			p.want("", report)
		})
	}
}

func TestNoOtherFactIsBelievedForASecond(t *testing.T) {
	for name, c := range map[string]struct{ file, text, code string }{
		"config":    {"openclaw.json", "{", "config.invalid"},
		"gate rule": {"remit/policy/r.rego", "package custom.gate.r\ndeny contains \"no\"", "custom.r"},
		"call rule": {
			"remit/policy/r.rego", "package custom.call.r\ndeny contains \"no\" if input.call.command == \"true\"", "custom.r",
		},
		"torn rule": {"remit/policy/r.rego", "package", "policy.invalid"},
		"database":  {statedir.SharedDB, "no database", "run.unjudged"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlugin(t)
			p.want("", command)
			p.write(p.state.Path(c.file), c.text)
			time.Sleep(time.Second)
			p.want(c.code, command)
			p.want("", report)
		})
	}
}

func TestARunThatWasNeverJudgedIsJudgedAtItsFirstCall(t *testing.T) {
	p := newPlugin(t)
	p.session = runBy(gateway.Write, p.session.Key, p.session.RunID)
	p.want("sandbox.off", command)
	if run := p.run(); run.Allow || run.Caller != gateway.Write || run.Calls.Refused != 1 {
		t.Errorf("%+v", run)
	}
}

func TestTheRecordOutlivesTheProcess(t *testing.T) {
	p := newPlugin(t)
	for _, name := range []string{"kept", "dirty", "edited", "gone"} {
		p.write(p.folder(name), name)
	}
	git := func(args ...string) { testenv.Git(t, p.folder(""), args...) }
	git("init")
	git("add", "kept", "edited", "gone")
	git("commit", "-m", "First")
	p.write(p.folder(".git/hooks/pre-push"), "old")
	p.want("", command)
	p.stop()

	p.write(p.folder("kept"), "kept")
	p.write(p.folder("edited"), "EDITED")
	p.write(p.folder("hidden"), "only in a commit")
	git("rm", "gone")
	git("add", ".")
	git("commit", "-m", "Second")
	must(t, os.Remove(p.folder("hidden")))
	git("switch", "--create", "side")
	p.write(p.folder("aside"), "only on another branch")
	git("add", "aside")
	git("commit", "-m", "Third")
	git("switch", "-")
	p.write(p.folder("inner/.git/hooks/post-checkout"), "new")
	p.start()
	p.session.Caller = "unknown" // the caller is known only at the start
	p.want("", command)
	p.end()
	p.stop()

	run := p.run()
	p.wantChanged("aside added commit[]", "edited changed command[]", "gone removed command[]", "hidden added commit[]",
		"inner/.git added command[]")
	got := fmt.Sprint(run.Caller, run.Calls.Count, len(run.Commits), run.Findings, run.Uncertain, run.EndedAt.IsZero())
	if want := "operator.admin{2 0} 2 [{git.planted error inner/.git/hooks/post-checkout a hook }] " +
		"[it could write anywhere on the host, and only its own folders were watched] false"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	must(t, os.RemoveAll(p.folder("inner")))
	if len(p.run().Findings) > 0 {
		t.Error("a finding stays after its removal")
	}
}

func TestTheRunsOfAnEarlierGatewayAreOver(t *testing.T) {
	p := newPlugin(t)
	p.want("", command)
	p.stop()
	p.gateway = "next"
	p.start()
	p.configured()
	p.stop()
	if p.run().EndedAt.IsZero() || !strings.Contains(fmt.Sprint(p.run().Uncertain), "the Gateway ended") {
		t.Errorf("%+v", p.run())
	}
}

func TestObservingStopsNothing(t *testing.T) {
	p := newPlugin(t)
	p.mode = record.ModeObserve
	p.want("", command)
	p.alter("UPDATE workboard_cards SET status = 'blocked'")
	for p.run().Revoked == "" {
		time.Sleep(watchEvery)
	}
	p.stop()
	if !p.run().EndedAt.IsZero() {
		t.Errorf("%+v", p.run())
	}
}

func TestOnlyAClosingReportExplainsALostClaim(t *testing.T) {
	for tool, revoked := range map[string]bool{"workboard_heartbeat": true, "workboard_block": false} {
		t.Run(tool, func(t *testing.T) {
			p := newPlugin(t)
			p.mode = record.ModeObserve
			p.want("", Call{Tool: tool, Params: report.Params})
			p.stop() // the report outlives the process
			p.alter("UPDATE workboard_cards SET status = 'blocked', claim_json = NULL")
			p.start()
			p.configured()
			for wait := 0; p.run().Revoked == "" && (revoked || wait < 4); wait++ {
				time.Sleep(watchEvery)
			}
			if got := p.run().Revoked; (got != "") != revoked {
				t.Errorf("revoked: %q", got)
			}
		})
	}
}

func TestNoTextOrWorkGoesToAWiderCard(t *testing.T) {
	p := newPlugin(t)
	p.configure(keptIn)
	p.alter(`INSERT INTO workboard_cards (id, agent_id, status, automation_json,
			board_id, title, priority, position, created_at, updated_at)
		SELECT *, 'default', 't', 'normal', 0, 0, 0 FROM (VALUES
			('open', 'b', 'blocked', '{"workspaceAccess":{"unrestricted":true}}'),
			('narrow', 'b', 'todo', '{"workspaceAccess":{"unrestricted":false,"roots":["/srv"],"writable":true}}'),
			('parent', 'a', 'todo', '{"workspaceAccess":{"unrestricted":false,"roots":["/srv"],"writable":true}}'),
			('over', 'b', 'done', '{"workspaceAccess":{"unrestricted":false,"roots":["/srv"],"writable":true}}'));
		INSERT INTO workboard_card_links (id, card_id, ordinal, type, target_card_id, created_at)
			VALUES ('l', 'open', 0, 'parent', 'parent', 1);
		UPDATE workboard_cards SET title = 't'`)
	p.begin()
	for line, code := range map[string]string{
		"move id=open status=ready":     "call.escalates",
		"unblock id=open":               "call.escalates",
		"move id=narrow status=ready":   "",
		"move id=narrow status=done":    "call.escalates",
		"complete id=narrow":            "call.escalates",
		"comment id=narrow":             "",
		"comment id=parent":             "call.escalates",
		"create parents=open":           "call.escalates",
		"create parents=parent,open":    "call.escalates",
		"comment id=\ufeffopen":         "call.escalates",
		"create parents=parent":         "",
		"attachment_delete id=open":     "call.escalates",
		"comment id=over":               "call.escalates",
		"create agentId=b status=done":  "call.escalates",
		"create agentId=b status=ready": "",
		"create agentId=a status=done":  "",
	} {
		p.want(code, calling("workboard_"+line))
	}
}
