// Package installgen draws installations for property tests: a config, a tree of folders and links, and cards.
// Only tests import it.
package installgen

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/gatecase"
)

// Folders are those of every tree, from its root. The folder skills/x holds a skill.
var Folders = []string{
	"ws", "ws/a", "ws/a/sub", "ws/ab", "ws/ab/sub", "data", "data/sub", "notes", "skills", "skills/x", "state/media",
}

// Installation is a drawn one, on disk. Each folder F is also reached through the link links/F,
// with dashes for slashes.
type Installation struct {
	gatecase.Built
	Agents []Agent
	Cards  []gatecase.Card
	// Environ names its own state directory and home, an engine with no containers, and a port with no Gateway.
	Environ []string
}

// Agent has the settings that say how its sessions spell a path. Its folders are from the tree's root.
type Agent struct {
	ID, Workspace, SandboxMode, WorkspaceAccess string
	// Binds has the source of each bind, which is mounted at /mnt/INDEX.
	Binds []string
}

// Link is a way to a folder through a symlink, from the tree's root.
func Link(folder string) string { return "links/" + strings.ReplaceAll(folder, "/", "-") }

type object = map[string]any

// Draw builds an installation, which lasts as long as the test.
func Draw(t *testing.T, rt *rapid.T) Installation {
	t.Helper()
	d := dice{rt}
	var in Installation
	entries := object{}
	for _, id := range []string{"a", "b", "c"} {
		agent, entry := d.agent(id)
		in.Agents, entries[id] = append(in.Agents, agent), entry
		in.Cards = append(in.Cards, d.card(agent, 1), d.card(agent, 2))
	}
	config := object{
		"agents": object{"ownership": "explicit", "defaults": object{"model": "x/m"}, "entries": entries},
		"tools":  object{"agentToAgent": object{"enabled": d.oneIn(2, "peers")}},
	}
	if d.oneIn(3, "extra skills") {
		config["skills"] = object{"load": object{"extraDirs": []string{"$ROOT/skills"}}}
	}
	if d.oneIn(3, "extra memory") {
		config["memory"] = object{"search": object{"extraPaths": []string{"$ROOT/notes"}}}
	}
	rt.Logf("config: %s\ncards: %s", encode(config), encode(in.Cards))

	in.Built = gatecase.Case{Config: string(encode(config)), Tree: tree(), Card: in.Cards[0]}.Build(t)
	placed := strings.ReplaceAll(string(encode(in.Cards)), "$ROOT", in.Root)
	if err := json.Unmarshal([]byte(placed), &in.Cards); err != nil {
		t.Fatal(err)
	}
	in.Store(t, in.Cards[1:]...)
	in.Environ = append(in.Built.Environ(emptyEngine(t)), fmt.Sprint("OPENCLAW_GATEWAY_PORT=", testenv.FreePort(t)))
	return in
}

func tree() []gatecase.Entry {
	entries := []gatecase.Entry{{File: "skills/x/SKILL.md"}}
	for _, folder := range Folders {
		entries = append(entries, gatecase.Entry{Dir: folder}, gatecase.Entry{Symlink: Link(folder), To: "../" + folder})
	}
	return entries
}

// emptyEngine has every image and no container, so that the gate can allow a restricted card.
func emptyEngine(t *testing.T) (address string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Api-Version", "1.44")
		answer := `{"Id": "sha256:1", "Config": {}}`
		if strings.HasSuffix(r.URL.Path, "/containers/json") {
			answer = "[]"
		}
		_, _ = io.WriteString(w, answer)
	}))
	t.Cleanup(server.Close)
	return "tcp://" + server.Listener.Addr().String()
}

type dice struct{ *rapid.T }

func (d dice) pick(label string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(d.T, label)
}

func (d dice) oneIn(n int, label string) bool {
	return rapid.SampledFrom(append(make([]bool, n-1), true)).Draw(d.T, label)
}

func (d dice) some(label string, most int, choices ...string) []string {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(choices), 0, most, rapid.ID).Draw(d.T, label)
}

// spelt names a folder directly or through a link.
func (d dice) spelt(folder string) string {
	if d.oneIn(4, "through a link") {
		return "$ROOT/" + Link(folder)
	}
	return "$ROOT/" + folder
}

// agent is most often one that could take a restricted card, or one setting away from that.
func (d dice) agent(id string) (Agent, object) {
	agent := Agent{
		ID:              id,
		Workspace:       d.pick("workspace", "ws/a", "ws/ab", "ws", "ws/a/sub"),
		SandboxMode:     d.pick("mode", "all", "off", "non-main", "all", "off"),
		WorkspaceAccess: d.pick("access", "rw", "rw", "rw", "rw", "ro", "none"),
	}
	var binds []string
	if d.oneIn(2, "binds") {
		agent.Binds = d.some("sources", 2, agent.Workspace, "data", "ws/ab/sub", "data/sub")
	}
	for i, source := range agent.Binds {
		binds = append(binds, fmt.Sprintf("%s:/mnt/%d:%s", d.spelt(source), i, d.pick("bind", "ro", "rw")))
	}
	sandbox := object{"mode": agent.SandboxMode, "scope": "session", "workspaceAccess": agent.WorkspaceAccess}
	if binds != nil {
		sandbox["docker"] = object{"binds": binds}
	}
	return agent, object{
		"workspace": d.spelt(agent.Workspace), "sandbox": sandbox, "tools": d.tools(),
		"subagents": object{"allowAgents": append([]string{id}, d.some("may spawn", 1, "a", "b", "c")...)},
	}
}

func (d dice) tools() object {
	allowed := slices.Concat(
		[]string{"workboard_heartbeat", "workboard_complete", "workboard_block"},
		strings.Fields(d.pick("file tools", "read write", "read", "read edit view_image", "view_image", "read write exec")),
		d.some("other tools", 2, "workboard_comment", "workboard_create", "memory_get", "sessions_send", "sessions_spawn",
			"workboard_move", "view_image", "automations", "plugins"),
	)
	tools := object{
		"allow": allowed, "sandbox": object{"tools": object{"allow": allowed}},
		"fs": object{"workspaceOnly": !d.oneIn(3, "roams")},
	}
	switch d.pick("exception", "", "", "", "", "no commands", "host commands", "no writing") {
	case "no commands":
		tools["exec"] = object{"mode": "deny"}
	case "host commands":
		tools["exec"] = object{"host": "gateway"}
	case "no writing":
		tools["deny"] = []string{"write", "edit", "apply_patch"}
	}
	return tools
}

func (d dice) card(agent Agent, number int) gatecase.Card {
	card := gatecase.Card{ID: fmt.Sprint(agent.ID, number), AgentID: agent.ID}
	folder := d.pick("folder", agent.Workspace, agent.Workspace, agent.Workspace, "data")
	switch d.pick("kind", "dir", "dir", "scratch", "worktree", "none") {
	case "dir":
		card.Workspace = encode(object{"kind": "dir", "path": d.spelt(folder)})
	case "scratch":
		card.Workspace = encode(object{"kind": "scratch"})
	case "worktree":
		card.Workspace = encode(object{"kind": "worktree", "sourcePath": d.spelt(folder), "path": "$ROOT/data/sub"})
	}
	switch d.pick("authority", "restricted", "unrestricted", "restricted", "none") {
	case "unrestricted":
		card.WorkspaceAccess = encode(object{"unrestricted": true})
	case "restricted":
		roots := []string{d.spelt(d.pick("root", folder, folder, folder, path.Dir(folder)))}
		card.WorkspaceAccess = encode(object{"unrestricted": false, "roots": roots, "writable": !d.oneIn(6, "read-only")})
	}
	return card
}

func encode(value any) json.RawMessage {
	text, _ := json.Marshal(value) // plain data always encodes
	return text
}
