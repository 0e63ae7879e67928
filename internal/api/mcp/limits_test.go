package mcp

import (
	"strings"
	"testing"
)

const access = "card.metadata.automation.workspaceAccess."

func TestClaimChecks(t *testing.T) {
	i := install(t)
	ann, bob := i.connect("ann", Options{}), i.connect("bob", Options{})
	id := ann.call("create", `{"title":"T"}`).at("card.id")
	for _, name := range []string{"complete", "block", "protocol_violation"} {
		ann.refused("not claimed", name, `{"id":%q}`, id)
	}
	claimed := ann.call("claim", `{"id":%q}`, id).has(t, "card.metadata.claim.token", "[redacted]")
	token := claimed.at("token")
	file := ann.call("attachment_add", `{"id":%q,"fileName":"a","contentBase64":"aGk="}`, id).at(
		"card.metadata.attachments.0.id",
	)
	other := bob.call("create", `{"title":"Other"}`).at("card.id")
	before := i.admin("cards.list", `{}`)

	for name, more := range map[string]string{
		"heartbeat": ``, "release": ``, "complete": ``, "block": ``, "protocol_violation": ``, "proof": ``, "specify": ``,
		"unblock": ``, "promote": ``, "reassign": ``, "reclaim": ``, "comment": `,"body":"b"`, "worker_log": `,"message":"m"`,
		"move": `,"status":"done"`, "decompose": `,"children":[{"title":"C"}]`,
		"attachment_add": `,"fileName":"b","contentBase64":"aGk="`, "attachment_delete": `,"attachmentId":"` + file + `"`,
	} {
		for _, guess := range []string{``, `,"token":"[redacted]"`} {
			bob.refused("claimed by ann", name, `{"id":%q%s%s}`, id, more, guess)
		}
	}
	bob.refused("claimed by ann", "claim", `{"id":%q}`, id)
	bob.refused("claimed by ann", "link", `{"parentId":%q,"childId":%q}`, id, other)
	bob.refused("claimed by ann", "create", `{"title":"C","parents":[%q]}`, id)
	if after := i.admin("cards.list", `{}`); after != before {
		t.Errorf("a refusal changed the board to %s", after)
	}

	for _, shown := range []answer{
		ann.call("read", `{"id":%q}`, id), ann.call("runs", `{"id":%q}`, id), ann.call("list", `{}`),
		bob.call("heartbeat", `{"id":%q,"token":%q}`, id, token),
		bob.call("complete", `{"id":%q,"token":%q}`, id, token).has(t, "card.status", "done"),
	} {
		if strings.Contains(string(shown), token) {
			t.Errorf("the token is in %s", shown)
		}
	}
}

func TestAuthority(t *testing.T) {
	i := install(t)
	const elsewhere = `{"title":"T","workspace":{"kind":"dir","path":%q}}`
	for _, kept := range []struct {
		agent   string
		options Options
	}{{"ann", Options{}}, {"cat", Options{}}, {"cat", Options{Unrestricted: true}}} {
		c, own := i.connect(kept.agent, kept.options), "["+i.path(kept.agent)+"]"
		c.call("create", `{"title":"T"}`).has(t, access+"unrestricted", "false", access+"roots", own)
		c.refused("outside", "create", elsewhere, i.path("bob"))
		c.refused("outside", "board_create", `{"id":"b","defaultWorkspace":{"kind":"dir","path":%q}}`, i.path("bob"))

		id := i.admin("cards.create", `{"title":"The admin's"}`).at("card.id")
		c.call("move", `{"id":%q,"status":"backlog"}`, id).has(t, access+"unrestricted", "true")
		c.call("specify", `{"id":%q,"notes":"Do as I say"}`, id).has(t, access+"unrestricted", "false", access+"roots", own)
	}
	i.connect("ann", Options{Unrestricted: true}).call("create", elsewhere, i.path("bob")).has(
		t, access+"unrestricted", "true",
	)
}

func TestTiedToCard(t *testing.T) {
	i := install(t)
	own := i.admin("cards.create", `{"title":"Own","boardId":"ops"}`).at("card.id")
	other := i.admin("cards.create", `{"title":"Other","boardId":"ops","idempotencyKey":"taken"}`).at("card.id")
	deploy := i.admin("cards.create", `{"title":"Deploy","boardId":"ops","parents":[%q]}`, own).at("card.id")
	c := i.connect("ann", Options{Card: own[:8]})
	before := i.admin("cards.list", `{}`)

	offered := c.tools()
	for _, name := range strings.Fields(
		"dispatch board_create board_archive board_delete notify_subscribe notify_advance notify_unsubscribe",
	) {
		if offered["workboard_"+name] != nil {
			t.Errorf("%s is offered", name)
		}
	}
	for name, tool := range offered {
		required, _ := tool.InputSchema.(map[string]any)["required"].([]any)
		if !tool.Annotations.ReadOnlyHint && len(required) == 1 && required[0] == "id" {
			c.refused("tied", strings.TrimPrefix(name, "workboard_"), `{"id":%q}`, other)
		}
	}
	c.refused("tied", "move", `{"id":%q,"status":"done"}`, other)
	c.refused("tied", "promote", `{"id":%q,"force":true}`, deploy)
	c.refused("tied", "link", `{"parentId":%q,"childId":%q}`, own, other)
	c.refused("tied", "link", `{"parentId":%q,"childId":%q}`, other, own)
	c.refused("tied", "list", `{"refreshDiagnostics":true}`)
	c.refused("tied", "specify", `{"id":%q,"boardId":"new"}`, own)
	c.refused("tied", "decompose", `{"id":%q,"children":[{"title":"C"}]}`, other)
	c.refused("tied", "create", `{"title":"C","parents":[%q]}`, other)
	for _, child := range []string{`{"title":"C","boardId":"new"}`, `{"title":"C","idempotencyKey":"taken"}`} {
		c.refused("tied", "create", `%s`, child)
		c.refused("tied", "decompose", `{"id":%q,"children":[%s]}`, own, child)
	}
	if after := i.admin("cards.list", `{}`); after != before {
		t.Errorf("a refusal changed the board to %s", after)
	}

	c.call("read", `{"id":%q}`, other).has(t, "card.title", "Other")
	c.call("claim", `{"id":%q}`, own)
	const child = `{"title":"Child","idempotencyKey":"mine"}`
	first := c.call("create", child).has(t, "card.metadata.links.0.targetCardId", own,
		"card.metadata.automation.boardId", "ops").at("card.id")
	c.call("create", child).has(t, "card.id", first)
	second := c.call("decompose", `{"id":%q,"completeParent":false,"children":[{"title":"Second"}]}`,
		own).at("children.0.id")
	c.call("link", `{"parentId":%q,"childId":%q}`, first, second)
	c.call("complete", `{"id":%q,"createdCardIds":[%q,%q]}`, own, first, second).has(t, "card.status", "done")
}

func TestATiedWorkerSplitsItsCardIntoSeveral(t *testing.T) {
	i := install(t)
	own := i.admin("cards.create", `{"title":"Own"}`).at("card.id")
	c := i.connect("ann", Options{Card: own})
	split := c.call("decompose", `{"id":%q,"children":[{"title":"A"},{"title":"B"},{"title":"C"}]}`, own)
	for _, child := range []string{"children.0.id", "children.1.id", "children.2.id"} {
		c.call("comment", `{"id":%q,"body":"b"}`, split.at(child))
	}
}
