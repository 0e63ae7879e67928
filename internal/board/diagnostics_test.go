package board

import (
	"strings"
	"testing"
	"time"
)

func (d Diagnosis) kinds() string {
	var kinds []string
	for _, row := range d.Diagnostics {
		for _, diagnostic := range row.Diagnostics {
			kinds = append(kinds, diagnostic.Kind)
		}
	}
	return strings.Join(kinds, " ")
}

func TestDiagnosticsBeginJustPastTheirAge(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		fields string
		age    time.Duration
		want   string
	}{
		{`"status": "backlog", "agentId": "a"`, time.Hour, "stranded_ready"},
		{`"status": "ready", "agentId": "a"`, time.Hour, "stranded_ready"},
		{`"status": "ready"`, 100 * time.Hour, ""},
		{`"status": "review", "agentId": "a"`, 100 * time.Hour, ""},
		{`"status": "blocked"`, 24 * time.Hour, "blocked_too_long"},
		{`"status": "running"`, 20 * time.Minute, "running_without_heartbeat"},
		{
			`"status": "running", "execution": {"runId": "r", "updatedAt": 1800000060000}`, 21 * time.Minute,
			"running_without_heartbeat",
		},
		{
			`"status": "running", "execution": {"runId": "r"}, "metadata": {"claim": {"ownerId": "a", "token": "t", ` +
				`"lastHeartbeatAt": 1800000120000}}`,
			22 * time.Minute, "running_without_heartbeat",
		},
	} {
		b := newTestBoard(t)
		do(b, (*Tx).Create, `{"title": "A", `+c.fields+`}`)
		b.now = b.now.Add(c.age)
		before := do(b, (*Tx).Diagnostics, `{}`).kinds()
		b.now = b.now.Add(time.Millisecond)
		if after := do(b, (*Tx).Diagnostics, `{}`).kinds(); before != "" || after != c.want {
			t.Errorf("%s: %q, and then %q", c.fields, before, after)
		}
	}
}

func TestRefreshCountsAndRestartsTheAge(t *testing.T) {
	b := newTestBoard(t)
	id := do(b, (*Tx).Create, `{"title": "A", "status": "blocked", "metadata": {"failureCount": 2}}`).ID
	do(b, (*Tx).Create, `{"title": "B", "status": "running", "sessionKey": "s"}`)
	do(b, (*Tx).Archive, `{"id": "%s"}`, do(b, (*Tx).Create, `{"title": "C", "metadata": {"failureCount": 2}}`).ID)
	b.now = b.now.Add(25 * time.Hour)
	const unarchived = "running_without_heartbeat orphaned_session blocked_too_long repeated_failures"
	if got := do(b, (*Tx).Diagnostics, `{}`); got.kinds() != "archived_but_active "+unarchived || got.Count != 5 {
		t.Errorf("computed %s", got.kinds())
	}
	if got := b.refresh().kinds(); got != unarchived {
		t.Errorf("stored %s", got)
	}
	first := b.now.UnixMilli()
	b.now = b.now.Add(time.Minute)
	again := b.refresh()
	if again.kinds() != "orphaned_session repeated_failures" {
		t.Fatalf("then %s", again.kinds())
	}
	d := again.Diagnostics[1].Card.Metadata.Diagnostics[0]
	if d.Count != 2 || d.FirstSeenAt != first || d.LastSeenAt != first+60_000 {
		t.Errorf("%+v", d)
	}
	do(b, (*Tx).Update, `{"id": "%s", "metadata": {"failureCount": 0}}`, id)
	b.refresh()
	if left := b.sql("SELECT count(*) FROM workboard_card_diagnostics WHERE card_id = ?", id); left != "0" {
		t.Errorf("%s diagnostics outlive their cause", left)
	}
}

func (b *testBoard) refresh() Diagnosis {
	b.t.Helper()
	result, err := b.RefreshDiagnostics(b.t.Context())
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}
