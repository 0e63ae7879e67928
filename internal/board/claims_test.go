package board

import (
	"cmp"
	"errors"
	"strings"
	"testing"
	"time"
)

func (b *testBoard) wait(d time.Duration) { b.now = b.now.Add(d) }

// add creates a card from the fields of a JSON object, and gives its id.
func (b *testBoard) add(fields string, ids ...string) string {
	b.t.Helper()
	return do(b, (*Tx).Create, `{"title": "A card", `+cmp.Or(fields, `"status": "todo"`)+`}`, ids...).ID
}

// refuses expects a refusal that gives that cause and leaves the board as it was.
func refuses[P, T any](b *testBoard, cause string, operation func(*Tx, P) (T, error), params string, ids ...string) {
	b.t.Helper()
	before, _ := b.all()
	_, err := try(b, operation, params, ids...)
	if !errors.As(err, new(*Refusal)) || !strings.Contains(err.Error(), cause) {
		b.t.Errorf("%s: got %v, want a refusal with %q", params, err, cause)
	}
	if after, _ := b.all(); jsonOf(b.t, after) != jsonOf(b.t, before) {
		b.t.Errorf("%s: the refusal changed the board", params)
	}
}

// shows expects each text in a result's JSON, or with a leading ! expects it to be absent.
func (b *testBoard) shows(result any, texts ...string) {
	b.t.Helper()
	got := jsonOf(b.t, result)
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(got, text) == absent {
			b.t.Errorf("%s: want present = %t in %s", text, !absent, got)
		}
	}
}

func latestEvent(card *Card) string { return card.Events[len(card.Events)-1].Kind }

func TestClaimStartsOnlyAWaitingCard(t *testing.T) {
	b := newTestBoard(t)
	for from, want := range map[string]string{
		"triage": "triage claimed", "backlog": "running moved", "todo": "running moved", "ready": "running moved",
		"review": "review claimed", "blocked": "blocked claimed", "done": "done claimed",
	} {
		got := do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "%s"}`, b.add(`"status": "%s"`, from), from)
		if got.Card.Status+" "+latestEvent(got.Card) != want || got.Card.AgentID != "" ||
			strings.Count(jsonOf(t, got), got.Token) != 1 {
			t.Errorf("from %s: %s", from, jsonOf(t, got))
		}
	}
}

func TestClaimRefusesInOrder(t *testing.T) {
	b := newTestBoard(t)
	const claim = `{"id": "%s", "ownerId": "busy"}`
	parent, other := b.add(""), b.add(`"status": "running", "agentId": "busy", "boardId": "elsewhere"`)
	id := b.add(`"parents": ["%s"], "scheduledAt": 1800000060000, "maxRetries": 1, "metadata": {"failureCount": 2}`,
		parent)
	do(b, (*Tx).Archive, `{"id": "%s"}`, id)
	refuses(b, "ownerId is required", (*Tx).Claim, `{"id": "%s"}`, id)
	refuses(b, "archived", (*Tx).Claim, claim, id)
	do(b, (*Tx).Archive, `{"id": "%s", "archived": false}`, id)
	refuses(b, "has parents", (*Tx).Claim, claim, id)
	do(b, (*Tx).Update,
		`{"id": "%s", "metadata": {"claim": {"ownerId": "busy", "token": "t", "expiresAt": 1800000120000}}}`, id)
	do(b, (*Tx).Complete, `{"id": "%s"}`, parent)
	refuses(b, "scheduled for later", (*Tx).Claim, claim, id)
	b.wait(time.Minute)
	refuses(b, "no retry left", (*Tx).Claim, claim, id)
	do(b, (*Tx).Update, `{"id": "%s", "maxRetries": 2}`, id)
	refuses(b, "already claimed by busy", (*Tx).Claim, claim, id)
	b.wait(time.Minute)
	refuses(b, "busy with card "+other, (*Tx).Claim, claim, id)
	do(b, (*Tx).Move, `{"id": "%s", "status": "review"}`, other)
	b.shows(do(b, (*Tx).Claim, claim, id), `"fromStatus":"ready","toStatus":"running"`)
}

func TestClaimAndSlotLastForTheTTLAndOnARunningCardTheGrace(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		status, ttl string
		last        time.Duration
	}{
		{"todo", "null", 35 * time.Minute},
		{"todo", "60.9", 6 * time.Minute},
		{"todo", "-4", 5*time.Minute + time.Second},
		{"review", "60", time.Minute - time.Millisecond},
	} {
		b := newTestBoard(t)
		id, second := b.add(`"status": "%s"`, c.status), b.add("")
		do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "a", "ttlSeconds": %s}`, id, c.ttl)
		b.wait(c.last)
		refuses(b, "already claimed", (*Tx).Claim, `{"id": "%s", "ownerId": "b"}`, id)
		refuses(b, "a is busy", (*Tx).Claim, `{"id": "%s", "ownerId": "a"}`, second)
		b.wait(time.Millisecond)
		do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "a"}`, second)
		do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "b"}`, id)
	}
}

func TestSlotHolders(t *testing.T) {
	t.Parallel()
	const claimed = `"agentId": "agent", "metadata": {"claim": {"ownerId": "worker", "token": "t", ` +
		`"expiresAt": 1800000000001}}`
	for fields, holder := range map[string]string{
		`"status": "running"`:                    unassignedOwner,
		`"status": "running", ` + claimed:        "worker",
		`"status": "blocked", ` + claimed:        "worker",
		`"status": "done", ` + claimed:           "",
		`"status": "review", "agentId": "agent"`: "",
		`"status": "done", "agentId": "agent", "execution": {"runId": "r", "status": "running"}`: "agent",
	} {
		b := newTestBoard(t)
		held := b.add(fields)
		for _, owner := range []string{unassignedOwner, "agent", "worker"} {
			_, err := try(b, (*Tx).Claim, `{"id": "%s", "ownerId": "%s"}`, b.add(""), owner)
			if (err != nil) != (owner == holder) {
				t.Errorf("%s, claimed by %s: %v", fields, owner, err)
			}
		}
		if holder != "" {
			do(b, (*Tx).Archive, `{"id": "%s"}`, held)
			do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "%s"}`, b.add(""), holder)
		}
	}
}

func TestHeartbeatRenewsTheSameTTL(t *testing.T) {
	b := newTestBoard(t)
	id := b.add("")
	refuses(b, "not claimed", (*Tx).Heartbeat, `{"id": "%s"}`, id)
	do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "a", "ttlSeconds": 60}`, id)
	b.shows(do(b, (*Tx).Heartbeat, `{"id": "%s"}`, id), `"lastHeartbeatAt":1800000000001,"expiresAt":1800000060001`,
		`"kind":"heartbeat"`, "!comments")
	b.wait(50 * time.Second)
	b.shows(do(b, (*Tx).Heartbeat, `{"id": "%s", "note": "halfway"}`, id), `"expiresAt":1800000110000`, `"body":"halfway"`)
	b.shows(
		do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "b", "ttlSeconds": 1e300}`, b.add("")), `"expiresAt":8640000000000000`,
	)
}

func TestHeartbeatAndReleaseCheckTheTokenElseTheOwner(t *testing.T) {
	b := newTestBoard(t)
	id := b.add(`"status": "ready"`)
	token := do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "a"}`, id).Token
	for _, operation := range []anyStep{loosely((*Tx).Heartbeat), loosely((*Tx).Release)} {
		refuses(b, "not the token", operation, `{"id": "%s", "ownerId": "a", "token": "[redacted]"}`, id)
		refuses(b, "another owner", operation, `{"id": "%s", "ownerId": "b"}`, id)
		b.shows(do(b, operation, `{"id": "%s", "ownerId": "b", "token": "%s"}`, id, token), `"status":"running"`)
	}
	refuses(b, "status must be", (*Tx).Release, `{"id": "%s", "status": "idle"}`, id)
	b.shows(do(b, (*Tx).Release, `{"id": "%s", "status": "review"}`, id), `"status":"review"`, `!"claim"`)
}

func TestAnAgentClaimsAsItselfAndLeavesOthersCardsAlone(t *testing.T) {
	b := newTestBoard(t)
	id := b.add(`"status": "triage"`)
	b.Actor.Owner = "a"
	claimed := do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "b"}`, id)
	b.shows(claimed, `"ownerId":"a"`)
	b.Actor.Owner = "b"
	for _, operation := range []anyStep{
		loosely((*Tx).Heartbeat), loosely((*Tx).Release), loosely((*Tx).Complete), loosely((*Tx).Block),
		loosely((*Tx).Unblock), loosely((*Tx).ProtocolViolation), loosely((*Tx).Promote), loosely((*Tx).Reassign),
		loosely((*Tx).Reclaim), loosely((*Tx).Specify), loosely((*Tx).Comment), loosely((*Tx).AddLink),
		loosely((*Tx).AddProof), loosely((*Tx).AddArtifact), loosely((*Tx).AddWorkerLog),
	} {
		refuses(b, "claimed by a", operation, `{"id": "%s", "ownerId": "a"}`, id)
	}
	const split = `{"id": "%s", "token": "%s", "children": [{"title": "Part"}]}`
	refuses(b, "claimed by a", (*Tx).Decompose, split, id, "")
	b.shows(do(b, (*Tx).Decompose, split, id, claimed.Token).Parent, `"status":"done"`)
}

func TestAQuotedTokenIsNotStored(t *testing.T) {
	b := newTestBoard(t)
	id := b.add("")
	token := do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "a"}`, id).Token
	do(b, (*Tx).Heartbeat, `{"id": "%s", "token": "%s", "note": "using %s"}`, id, token, token)
	card := do(
		b, (*Tx).Complete,
		`{"id": "%s", "summary": "%s", "proof": {"command": "run %s"}, "artifacts": [{"path": "%s"}]}`, id, token, token,
		token,
	)
	b.shows(card, "using [redacted]", "run [redacted]", "!"+token)
}

func TestATokenQuotedBesideAnAttachmentIsNotStored(t *testing.T) {
	b := newTestBoard(t)
	id := b.add("")
	token := do(b, (*Tx).Claim, `{"id": "%s", "ownerId": "a"}`, id).Token
	card := do(b, (*Tx).AddAttachment,
		`{"id": "%s", "fileName": "%s.log", "note": "using %s", "contentBase64": "aGk="}`, id, token, token)
	b.shows(card, "[redacted].log", "using [redacted]", "!"+token)
}
