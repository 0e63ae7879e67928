//go:build e2e && unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// writeLegacyCards gives each agent 40 cards as an old release stored them: with no authority.
func writeLegacyCards(t *testing.T, g *livegateway.Gateway, agents []string) {
	t.Helper()
	path := filepath.Join(g.State, "plugin-state", "state.sqlite")
	check(t, sqlite.CreateEmpty(path))
	db, err := sqlite.Open(t.Context(), path, nil)
	check(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), `CREATE TABLE plugin_state_entries
		(plugin_id, namespace, entry_key, value_json, created_at, expires_at, PRIMARY KEY (plugin_id, namespace, entry_key))`)
	check(t, err)
	for i := range 200 {
		id, agent := fmt.Sprintf("card-%03d", i), agents[i%len(agents)]
		_, err := db.ExecContext(t.Context(),
			"INSERT INTO plugin_state_entries VALUES ('workboard', 'workboard.cards', ?, ?, 1, NULL)", id, fmt.Sprintf(
				`{"version": 1, "card": {"id": %q, "title": "Old work", "status": "todo", "priority": "normal", "labels": [],
			"agentId": %q, "position": %d, "createdAt": 1, "updatedAt": 1,
				"metadata": {"automation": {"workspace": {"kind": "dir", "path": %q}}}}}`,
				id, agent, i, g.Workspace(agent)))
		check(t, err)
	}
}

func TestTheTutorialConfinesAnInstallationInFiveCommands(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join("..", "docs", "tutorial.md"))
	check(t, err)
	_, section, _ := strings.Cut(string(page), "### With a Workboard and Docker")
	commands := strings.Split(strings.TrimSpace(strings.TrimPrefix(strings.Split(section, "```")[1], "sh")), "\n")
	if len(commands) != 5 {
		t.Fatalf("the tutorial has %q", commands)
	}

	g := enforced{livegateway.New(t, livegateway.Options{})}
	agents, entries := []string{"docs", "web", "ops", "data", "desk"}, object{}
	for _, id := range agents {
		entries[id] = object{"workspace": g.AddAgent(t, id)}
	}
	g.Set(t, "agents.entries", entries)
	writeLegacyCards(t, g.Gateway, agents)
	for i, line := range commands[:4] {
		args := strings.Fields(line)[1:]
		if i > 0 {
			args = append(args, "--yes")
		}
		g.remit(t, 0, nil, args...)
	}
	g.Start(t)

	var review struct {
		Evidence struct{ Partial bool }
		Findings []struct {
			Code, Severity, Message string
			Subject                 struct{ Kind string }
		}
		Access []struct {
			Path   string
			Holder struct{ Kind string }
		}
	}
	g.remit(t, 0, &review, strings.Fields(commands[4])[1], "--json", "--fail-on", "none")
	if review.Evidence.Partial {
		t.Error("the review is partial")
	}
	// This installation has no sandbox yet. The containers are its Gateway, and those of other tests on the engine.
	for _, finding := range review.Findings {
		aboutContainers := finding.Subject.Kind == "container" || finding.Code == "container.stale"
		if !aboutContainers && finding.Severity != "info" {
			t.Errorf("the audit found: %s", finding.Message)
		}
	}
	for _, access := range review.Access {
		if access.Holder.Kind != "container" && !strings.HasPrefix(access.Path, filepath.Join(g.Root, "ws")+"/") {
			t.Errorf("something reaches %s", access.Path)
		}
	}
	g.remit(t, 0, nil, "plugin", "status")
	g.remit(t, 0, nil, "check", "card-000", "card-199", "--as", "operator.admin")
	g.Call(t, gateway.Admin, "workboard.cards.move", object{"id": "card-001", "status": "ready"}, nil)
	w := g.Work(t, gateway.Admin, "card-001")
	defer w.End(t)
	seen := w.Do(t, "exec", object{
		"command": "test -e " + g.ConfigPath() + " && echo 'on the' host || echo 'in a' sandbox",
	})
	if !strings.Contains(seen, "in a sandbox") {
		t.Errorf("the worker saw %s", seen)
	}

	// Beside the Gateway, the narrowing is undone for every card but the one that has started since.
	var undone struct{ Reverted, Left []struct{ CardID string } }
	g.remit(t, 1, &undone, "undo", "2", "--yes", "--json")
	if len(undone.Reverted) != 199 || len(undone.Left) != 1 || undone.Left[0].CardID != "card-001" {
		t.Errorf("%d cards were undone, and these left: %v", len(undone.Reverted), undone.Left)
	}
	g.Call(t, gateway.Read, "workboard.cards.list", nil, nil)
}
