package board

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/policy"
)

const atWork = `"status": "running", "execution": {"runId": "r", "sessionKey": "s", "status": "running"},
	"metadata": {"failureCount": 1, "stale": {}, "claim": {"ownerId": "a", "token": "t"}}`

func TestOutcomesOfARun(t *testing.T) {
	for name, c := range map[string]struct {
		operation anyStep
		fields    string
		want      []string
	}{
		"complete": {loosely((*Tx).Complete),
			`"summary": "Fixed", "proof": {"status": "passed"}, "artifacts": [{"path": "p"}, {"label": "empty"}]`, []string{
				`"toStatus":"done"`, `"mode":"autonomous","status":"done"`, `"status":"succeeded"`, `"summary":"Fixed"`,
				`"body":"Fixed"`, `"kind":"completed"`,
				`"message":"Fixed","sessionKey":"s","runId":"r"`, `"status":"passed"`, `"path":"p"`, "!empty", "!failureCount",
				`!"claim"`,
			}},
		"block": {loosely((*Tx).Block), `"reason": "Stuck"`, []string{
			`"toStatus":"blocked"`, `"mode":"autonomous","status":"blocked"`, `"error":"Stuck"`, `"body":"Stuck"`,
			`"kind":"failed"`, `"failureCount":2`, `!"claim"`,
		}},
		"long reason": {loosely((*Tx).Block), `"reason": "` + strings.Repeat("x", 2000) + `"`, []string{
			`"error":"` + strings.Repeat("x", 799) + `…"`, `"message":"` + strings.Repeat("x", 239) + `…"`,
		}},
		"violation": {loosely((*Tx).ProtocolViolation), `"detail": "Gone", "runId": "other"`, []string{
			`"kind":"protocol_violation"`, `"state":"violated"`, `"level":"error"`,
			`"message":"Gone","sessionKey":"s","runId":"other"`, `"failureCount":2`, "!comments", `!"claim"`,
		}},
		"unblock": {
			loosely((*Tx).Unblock), `"status": "done"`, []string{`"toStatus":"todo"`, `"failureCount":1`, `"claim"`, "!stale"},
		},
		"promote": {
			loosely((*Tx).Promote), `"reason": "Go"`, []string{`"toStatus":"ready"`, `"body":"Go"`, `"claim"`, "!stale"},
		},
		"reassign": {
			loosely((*Tx).Reassign), `"agentId": "b", "status": "todo"`,
			[]string{`"agentId":"b"`, `"toStatus":"todo"`, `"claim"`, "!failureCount", "!comments"},
		},
		"keep failures": {loosely((*Tx).Reassign), `"resetFailures": false`, []string{`"failureCount":1`, `"kind":"edited"`}},
		"reclaim": {loosely((*Tx).Reclaim), `"reason": " "`, []string{
			`"toStatus":"ready"`, `"status":"stopped"`, `"comments"`, `"failureCount":1`, `!"execution"`, `!"claim"`,
			"!stale", "!notifications",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newTestBoard(t)
			card := do(b, c.operation, `{"id": "%s", `+c.fields+`}`, b.add(atWork))
			stored, _ := b.all()
			b.shows(stored, append(c.want, jsonOf(t, card))...)
		})
	}
}

func TestAViolationLeavesADoneCardDone(t *testing.T) {
	b := newTestBoard(t)
	b.shows(do(b, (*Tx).ProtocolViolation, `{"id": "%s"}`, b.add(`"status": "done"`)), `"status":"done"`, "completedAt",
		"violated")
}

func TestOperationsClearTheirDiagnostics(t *testing.T) {
	b := newTestBoard(t)
	var all []string
	for _, kind := range diagnosticKinds {
		all = append(all, `{"kind": "`+kind+`", "title": "t", "detail": "d"}`)
	}
	claim := func(tx *Tx, in ClaimParams) (*Card, error) {
		claimed, err := tx.Claim(in)
		return claimed.Card, err
	}
	for _, c := range []struct {
		operation anyStep
		cleared   string
	}{
		{loosely(claim), "stranded_ready"},
		{loosely((*Tx).Heartbeat), "running_without_heartbeat"},
		{loosely((*Tx).Unblock), "blocked_too_long"},
		{loosely((*Tx).Promote), "stranded_ready blocked_too_long"},
		{loosely((*Tx).Reassign), "blocked_too_long repeated_failures"},
		{loosely((*Tx).Complete), "missing_proof"},
		{loosely((*Tx).AddProof), "missing_proof"},
		{loosely((*Tx).AddArtifact), "missing_proof"},
		{loosely((*Tx).Reclaim), ""},
	} {
		id := b.add(`"metadata": {"claim": {"ownerId": "a", "token": "t"}, "diagnostics": [%s]}`, strings.Join(all, ","))
		left := do(b, c.operation, `{"id": "%s", "ownerId": "a", "path": "p"}`, id).Metadata.Diagnostics
		gone := slices.DeleteFunc(slices.Clone(diagnosticKinds), func(kind string) bool {
			return slices.ContainsFunc(left, func(d Diagnostic) bool { return d.Kind == kind })
		})
		if strings.Join(gone, " ") != c.cleared {
			t.Errorf("cleared %v, want %s", gone, c.cleared)
		}
	}
}

func TestHoldsStopAllButBlockUnblockAndForce(t *testing.T) {
	b := newTestBoard(t)
	child := b.add(`"parents": ["%s"]`, b.add(""))
	for _, operation := range []anyStep{
		loosely((*Tx).Release), loosely((*Tx).Complete), loosely((*Tx).Promote), loosely((*Tx).Reassign),
		loosely((*Tx).Reclaim),
	} {
		refuses(b, "until its parents are done", operation, `{"id": "%s", "status": "ready"}`, child)
	}
	b.shows(do(b, (*Tx).Promote, `{"id": "%s", "force": true}`, child), `"status":"ready"`)
	b.shows(do(b, (*Tx).Reclaim, `{"id": "%s", "status": "backlog"}`, child), `"fromStatus":"backlog","toStatus":"todo"`)
	refuses(b, "scheduled for later", (*Tx).Promote, `{"id": "%s"}`, b.add(`"scheduledAt": 1800000000001`))
}

func TestCompleteResolvesOnlyAMatchingProof(t *testing.T) {
	b := newTestBoard(t)
	id := b.add("")
	proof := do(b, (*Tx).AddProof, `{"id": "%s", "command": "make"}`, id).Metadata.Proof[0].ID
	const resolve = `{"id": "%s", "proofId": "%s", "proof": %s}`
	refuses(b, "proofId is required", (*Tx).Complete, resolve, id, " ", "null")
	refuses(b, "no proof other", (*Tx).Complete, resolve, id, "other", "null")
	refuses(b, "needs a status", (*Tx).Complete, resolve, id, proof, "null")
	refuses(b, "another label", (*Tx).Complete, resolve, id, proof, `{"status": "passed", "command": "true"}`)
	got := do(b, (*Tx).Complete, resolve, id, proof, `{"status": "failed"}`).Metadata.Proof
	if len(got) != 1 || got[0].Status != "failed" || got[0].Command != "make" {
		t.Errorf("proof: %+v", got)
	}
	refuses(b, "already failed", (*Tx).Complete, resolve, id, proof, `{"status": "passed"}`)
	refuses(b, "not a child", (*Tx).Complete, `{"id": "%s", "createdCardIds": ["%s"]}`, id, b.add(""))
}

func TestEntries(t *testing.T) {
	b := newTestBoard(t)
	id := b.add("")
	refuses(b, "body is required", (*Tx).Comment, `{"id": "%s", "body": " "}`, id)
	refuses(b, "may have 2000", (*Tx).Comment, `{"id": "%s", "body": "%s"}`, id, strings.Repeat("x", 2001))
	refuses(b, "targetCardId or a url", (*Tx).AddLink, `{"id": "%s", "title": "t"}`, id)
	refuses(b, "is a dependency", (*Tx).AddLink, `{"id": "%s", "type": "parent", "targetCardId": "x"}`, id)
	refuses(b, "url or a path", (*Tx).AddArtifact, `{"id": "%s"}`, id)
	refuses(b, "message is required", (*Tx).AddWorkerLog, `{"id": "%s"}`, id)
	for event, operation := range map[string]anyStep{
		"comment_added": loosely((*Tx).Comment), "link_added": loosely((*Tx).AddLink), "proof_added": loosely((*Tx).AddProof),
		"artifact_added": loosely((*Tx).AddArtifact), "orchestration": loosely((*Tx).AddWorkerLog),
	} {
		if got := latestEvent(do(b, operation, `{"id": "%s", "body": "b", "url": "u", "message": "m"}`, id)); got != event {
			t.Errorf("event %s, want %s", got, event)
		}
	}
	card := do(b, (*Tx).AddProofWithArtifact, `{"id": "%s", "artifactPath": "out"}`, id)
	m := card.Metadata
	if len(m.Proof) != 2 || len(m.Artifacts) != 2 || m.Artifacts[1].Path != "out" || len(card.Events) != 7 {
		t.Errorf("card: %s", jsonOf(t, card))
	}
}

func TestSpecify(t *testing.T) {
	b := newTestBoard(t)
	id := b.add(`"status": "triage"`)
	refuses(b, "only one in triage", (*Tx).Specify, `{"id": "%s"}`, b.add(`"status": "ready"`))
	refuses(b, "goes to todo", (*Tx).Specify, `{"id": "%s", "status": "ready"}`, id)
	card := do(b, (*Tx).Specify, `{"id": "%s", "notes": "How", "summary": "Plan", "metadata": {"failureCount": 3}}`, id)
	b.shows(
		card, `"status":"todo"`, `"notes":"How"`, `"summary":"Plan"`, `"body":"Plan"`, `"kind":"specified"`, "!failureCount",
	)
}

type confinedPlanner struct{ unrestricted }

func (confinedPlanner) Stamp(context.Context, *policy.Authority, ...string) (*policy.Authority, error) {
	return &policy.Authority{Roots: []string{"/srv/planner"}}, nil
}

func TestDecompose(t *testing.T) {
	b := newTestBoard(t)
	id := b.add(`"status": "triage", "boardId": "ops", "tenant": "t", "idempotencyKey": "k"`)
	b.Actor.Stamper = opens(confinedPlanner{})
	const split = `{"id": "%s", "completeParent": %s, "summary": "Two parts", "children": [%s]}`
	refuses(b, "from 1 to 20", (*Tx).Decompose, split, id, "true", "")
	refuses(b, "from 1 to 20", (*Tx).Decompose, split, id, "true", strings.Repeat(`{"title": "x"},`, 20)+"{}")
	refuses(b, "child 2: it must be an object", (*Tx).Decompose, split, id, "true", `{"title": "x"}, 3`)
	refuses(b, "child 2: title is required", (*Tx).Decompose, split, id, "true", `{"title": "x"}, {}`)

	const parts = `{"title": "One", "workspaceAccess": {"unrestricted": true}}, {"title": "Two", "tenant": "own"}`
	first := do(b, (*Tx).Decompose, split, id, "false", parts)
	b.shows(first.Parent, `"status":"todo"`, `"summary":"Two parts","createdCardIds":["`+first.Children[0].ID,
		`"kind":"decomposed"`, "!comments")
	b.shows(first.Children, `"tenant":"t","boardId":"ops","createdByCardId":"`+id, `"tenant":"own"`, "k:child:1",
		"k:child:2", "/srv/planner", `!"unrestricted":true`)
	again := do(b, (*Tx).Decompose, split, id, "true", parts)
	b.shows(again.Parent, `"status":"done"`)
	b.shows(again.Children, jsonOf(t, first.Children))
}
