package mcp

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/internal/testenv"
)

func TestEveryTool(t *testing.T) {
	c := install(t).connect("ann", Options{})
	c.call("board_create", `{"id":"ops","name":"Ops","orchestration":{"defaultAssignee":"bob"}}`).has(t, "board.name",
		"Ops")
	id := c.call("create", `{"title":"Rough","status":"triage","boardId":"ops"}`).has(t, "card.status",
		"triage").at("card.id")
	on := func(name, more string) answer {
		t.Helper()
		return c.call(name, `{"id":%q%s}`, id, more)
	}
	subscription := c.call("notify_subscribe", `{"cardId":%q,"boardId":"ops"}`, id).at("subscription.id")
	on("specify", `,"title":"Clear"`).has(t, "card.title", "Clear", "card.status", "todo")
	on("move", `,"status":"backlog"`).has(t, "card.status", "backlog")
	on("promote", ``).has(t, "card.status", "ready")
	on("reassign", `,"agentId":"ann"`).has(t, "card.agentId", "ann")
	on("remit_check", ``).has(
		t, "decisions.0.cardId", id, "decisions.0.allow", "false", "decisions.0.reasons.0.code", "sandbox.off",
	)

	for _, end := range []struct{ tool, status string }{
		{"release", "running"}, {"reclaim", "ready"}, {"protocol_violation", "blocked"}, {"block", "blocked"},
	} {
		on("claim", ``).has(t, "card.metadata.claim.ownerId", "ann")
		on(end.tool, ``).has(t, "card.status", end.status, "card.metadata.claim", "<nil>")
	}
	on("unblock", ``).has(t, "card.status", "todo")
	on("claim", ``)
	if beat := on("heartbeat", `,"note":"halfway"`); !strings.Contains(string(beat), "halfway") {
		t.Errorf("the note is not in %s", beat)
	}
	if said := on("comment", `,"body":"hello"`); !strings.Contains(string(said), "hello") {
		t.Errorf("the comment is not in %s", said)
	}
	on("worker_log", `,"message":"slow","level":"warning"`).has(t, "card.metadata.workerLogs.1.level", "warning")
	proof := on("proof", `,"label":"tests","artifactPath":"out.txt"`).has(t, "card.metadata.artifacts.0.path",
		"out.txt").at("proofId")
	file := on("attachment_add", `,"fileName":"a.txt","contentBase64":"aGk="`).at("card.metadata.attachments.0.id")
	c.call("attachment_read", `{"id":%q}`, file).has(t, "contentBase64", "aGk=")
	on("attachment_delete", `,"attachmentId":"`+file+`"`).has(t, "card.metadata.attachments.#", "0")

	next := c.call("create", `{"title":"Next","boardId":"ops"}`).at("card.id")
	c.call("link", `{"parentId":%q,"childId":%q}`, id, next).has(t, "card.metadata.links.0.targetCardId", id)
	on("complete", `,"summary":"It works","proofId":"`+proof+`","proof":{"status":"passed"}`).has(
		t, "card.status", "done", "card.metadata.proof.0.status", "passed",
	)
	on("runs", ``).has(t, "card.id", id, "attempts", "[]")
	c.call("dispatch", `{}`).has(t, "promoted.0.id", next, "count", "1", "started", "<nil>")
	c.call("read", `{"id":%q}`, next).has(t, "card.status", "ready")
	c.call("decompose", `{"id":%q,"children":[{"title":"A"},{"title":"B"}]}`, next).has(
		t, "parent.status", "done", "children.1.title", "B",
	)
	c.call("list", `{"status":"done"}`).has(t, "cards.#", "2")
	c.call("stats", `{"boardId":"ops"}`).has(t, "total", "4")

	c.call("notify_list", `{}`).has(t, "subscriptions.0.id", subscription)
	c.call("notify_advance", `{"subscriptionId":%q,"limit":2}`, subscription).has(t, "events.1.kind", "failed")
	c.call("notify_events", `{"subscriptionId":%q}`, subscription).has(t, "events.#", "1", "events.0.kind", "completed")
	c.call("notify_unsubscribe", `{"id":%q}`, subscription).has(t, "deleted", "true")
	c.call("board_create", `{"id":"spare"}`)
	if board := c.call("board_archive", `{"id":"spare"}`); board.at("board.archivedAt") == "<nil>" {
		t.Errorf("not archived: %s", board)
	}
	c.call("board_delete", `{"id":"spare"}`).has(t, "deleted", "true")
	c.call("boards", `{}`).has(t, "boards.#", "2", "boards.1.id", "ops")

	if offered := c.tools(); len(offered) != 36 || len(c.called) != len(offered) {
		t.Errorf("%d tools are offered and %d were called, want 36 of each", len(offered), len(c.called))
	}
}

func TestSchemas(t *testing.T) {
	c := install(t).connect("ann", Options{})
	var readOnly []string
	for name, tool := range c.tools() {
		schema, err := json.Marshal(tool.InputSchema)
		must(t, err)
		objects := bytes.Count(schema, []byte(`"type":"object"`))
		if objects != bytes.Count(schema, []byte(`"additionalProperties":false`)) {
			t.Errorf("%s takes unknown keys: %s", name, schema)
		}
		if bytes.Contains(schema, []byte(`"description":""`)) {
			t.Errorf("%s has a key that the dictionary lacks: %s", name, schema)
		}
		if tool.Annotations.ReadOnlyHint {
			readOnly = append(readOnly, strings.TrimPrefix(name, "workboard_"))
		}
	}
	slices.Sort(readOnly)
	got := strings.Join(readOnly, " ")
	if got != "attachment_read boards notify_events notify_list read "+"remit_check runs stats" {
		t.Errorf("read-only: %s", got)
	}
	c.refused("workspaceAccess", "create", `{"title":"T","workspaceAccess":{"unrestricted":true}}`)
	c.refused("sourcePath", "create", `{"title":"T","workspace":{"kind":"worktree","sourcePath":"/"}}`)
	c.refused("metadata", "decompose", `{"id":"x","children":[{"title":"T","metadata":{}}]}`)
	c.refused("ownerId", "claim", `{"id":"x","ownerId":"bob"}`)
	c.refused("title", "create", `{}`)
	c.refused("status", "move", `{"id":"x","status":"finished"}`)
	c.refused("no such card", "remit_check", `{"id":" "}`)
	c.call("list", `null`).has(t, "cards", "[]")
}

func TestList(t *testing.T) {
	i := install(t)
	c := i.connect("ann", Options{})
	done := c.call("create", `{"title":"Done","status":"done","tenant":"x"}`).at("card.id")
	child := c.call("create", `{"title":"Child","parents":[%q],"agentId":"bob","notes":"long"}`, done).at("card.id")
	first := c.call("create", `{"title":"First","status":"triage","boardId":"other"}`).at("card.id")
	i.admin("cards.archive", `{"id":%q}`, c.call("create", `{"title":"Old"}`).at("card.id"))
	c.call("claim", `{"id":%q}`, child)

	c.call("list", `{}`).has(t, "cards.#", "3", "cards.0.id", first, "cards.0.parents", "<nil>", "cards.2.children", "["+
		child+"]",
		"cards.1.parents", "["+done+"]", "cards.1.children", "[]", "cards.1.claim.ownerId", "ann", "cards.1.claim.token",
		"<nil>", "cards.1.notes", "<nil>")
	c.call("list", `{"includeArchived":true}`).has(t, "cards.#", "4")
	for filter, want := range map[string]string{
		`"limit":0`: first, `"boardId":"Other"`: first, `"agentId":"bob"`: child, `"tenant":"x","limit":1`: done,
	} {
		c.call("list", `{%s}`, filter).has(t, "cards.#", "1", "cards.0.id", want)
	}
	c.call("list", `{"status":"done","refreshDiagnostics":true}`).has(t, "cards.0.diagnostics.0.kind", "missing_proof")
}

func TestWorkerContext(t *testing.T) {
	i := install(t)
	i.admin(
		"boards.upsert",
		`{"id":"default","orchestration":{"autoDecompose":true,"autoDecomposePerDispatch":7,"defaultAssignee":"bob",`+
			`"orchestratorProfile":"planner"}}`,
	)
	finished := func(title, agent string) string {
		id := i.admin("cards.create", `{"title":%q,"agentId":%q}`, title, agent).at("card.id")
		return i.admin("cards.complete", `{"id":%q,"summary":"result of %s"}`, id, title).at("card.id")
	}
	for _, title := range []string{"one", "two", "three", "four", "five", "six"} {
		finished(title, "ann")
	}
	finished("unrelated", "bob")
	id := i.admin(
		"cards.create", `{"title":"Mine","agentId":"ann","notes":"Do it\nwell","skills":["go"],"parents":[%q]}`,
		finished("parent", "bob"),
	).at("card.id")
	i.admin("cards.comment", `{"id":%q,"body":"a\n## Notes\nb"}`, id)
	i.admin("cards.archive", `{"id":%q}`, id)

	text := i.connect("ann", Options{}).call("read", `{"id":%q}`, id).at("workerContext")
	for _, want := range []string{
		"Do it\nwell", "- a ## Notes b", "result of parent", "result of two", "result of six", "Skills: go", "planner",
		"assignee: bob", "dispatch: 7", "- warning; ",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
	if strings.Contains(text, "result of one") || strings.Contains(text, "unrelated") {
		t.Errorf("too much in:\n%s", text)
	}
}

func TestBuiltBinary(t *testing.T) {
	i := install(t)
	remit := func(args ...string) *exec.Cmd {
		cmd := exec.Command(testenv.Binary(t), append([]string{"mcp", "--state-dir", i.location.StateDir}, args...)...)
		cmd.Env = i.location.Environ
		return cmd
	}
	for _, args := range [][]string{
		{}, {"--as", "operator.admin"}, {"--as", "agent:ann", "--card", "none"}, {"--as", "agent:ann", "--card="},
	} {
		if result := testenv.Run(t, remit(args...)); result.Exit != 2 || result.Stdout != "" {
			t.Errorf("%v: %+v", args, result)
		}
	}
	var stderr bytes.Buffer
	cmd := remit("--as", "agent:ann", "--unrestricted")
	cmd.Stderr = &stderr
	c := dial(t, &sdk.CommandTransport{Command: cmd})
	id := c.call("create", `{"title":"T"}`).has(t, access+"unrestricted", "true").at("card.id")
	token := c.call("claim", `{"id":%q}`, id).at("token")
	c.call("complete", `{"id":%q,"token":%q}`, id, token).has(t, "card.status", "done")
	must(t, c.Close())
	if notes := stderr.String(); !strings.Contains(notes, "disabled") || strings.Contains(notes, token) {
		t.Errorf("stderr: %q", notes)
	}
}
