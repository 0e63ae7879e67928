// Package gatecase builds the installations that the case files in testdata describe. Only tests import it.
package gatecase

import (
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/json5edit"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/testenv"
)

// Case is an installation with one card, and the verdict that the card must get.
// $ROOT in any string stands for the folder in which it is built.
type Case struct {
	Name   string
	Tree   []Entry
	Config string
	Card   Card
	Board  *Board
	Caller string
	Env    map[string]string
	Expect Expect
	// CodeMode leaves the config as it is. Otherwise Code Mode is turned off, because its default alone is a refusal.
	CodeMode bool
}

// Entry is one thing in the tree; exactly one of its first seven fields is set.
type Entry struct {
	Dir, Git, Worktree, Symlink, Hardlink, File, In string

	Of, To, Text string
	Executable   bool     // of a File
	RunGit       []string // Git's arguments, run in the folder In
}

// Card is a ready card as stored.
type Card struct {
	ID              string          `json:"id"`
	Title           string          `json:"title,omitempty"`
	AgentID         string          `json:"agentId,omitempty"`
	BoardID         string          `json:"boardId,omitempty"`
	Workspace       json.RawMessage `json:"workspace,omitempty"`
	WorkspaceAccess json.RawMessage `json:"workspaceAccess,omitempty"`
}

// Board is a board row.
type Board struct {
	ID               string
	DefaultWorkspace json.RawMessage
}

// Expect is the part of a decision that a case fixes.
type Expect struct {
	Allow                    bool
	Code, Warning, NoWarning string
	Authority                json.RawMessage `json:",omitempty"`
	Cwd                      string
}

// Load reads the recorded cases. The first is a sound restricted card of agent a, beside an agent b.
func Load(t testing.TB) []Case {
	t.Helper()
	return LoadFile(t, "gate.jsonl")
}

// LoadFile reads the cases of a file in testdata.
func LoadFile(t testing.TB, name string) []Case {
	t.Helper()
	text, err := os.ReadFile(testenv.Testdata(name))
	must(t, err)
	var cases []Case
	for line := range strings.Lines(string(text)) {
		var c Case
		must(t, json.Unmarshal([]byte(line), &c))
		cases = append(cases, c)
	}
	return cases
}

// Built is a case on disk, with $ROOT replaced.
type Built struct {
	Case
	Root string
}

// Build writes the case into a new folder.
func (c Case) Build(t testing.TB) Built {
	t.Helper()
	b := Built{Root: testenv.Root(t)}
	text, err := json.Marshal(c)
	must(t, err)
	must(t, json.Unmarshal([]byte(strings.ReplaceAll(string(text), "$ROOT", b.Root)), &b.Case))

	if !c.CodeMode {
		b.Config = withoutCodeMode(b.Config)
	}
	b.Add(t, Entry{Dir: "home"}, Entry{File: "state/openclaw.json", Text: b.Config})
	b.Add(t, b.Tree...)
	schema, err := os.ReadFile(testenv.Testdata("schemas", "workboard-2026.9.6.sqlite"))
	must(t, err)
	b.Add(t, Entry{File: "state/" + statedir.BoardDB, Text: string(schema)})
	b.Store(t, b.Card)
	if b.Board != nil {
		b.Exec(t, statedir.BoardDB,
			"INSERT INTO workboard_boards (id, default_workspace_json, created_at, updated_at) VALUES (?, ?, 1, 1)",
			b.Board.ID, string(b.Board.DefaultWorkspace))
	}
	return b
}

func withoutCodeMode(config string) string {
	root, err := json5edit.Parse(config)
	if err != nil || !root.IsObject() {
		return config
	}
	switch tools := root.Get("tools"); {
	case tools == nil:
		return root.Add("tools", []byte(`{"codeMode":false}`))
	case tools.IsObject() && tools.Get("codeMode") == nil:
		return tools.Add("codeMode", []byte("false"))
	}
	return config
}

// Path joins slash-separated names onto the root.
func (b Built) Path(name string) string { return filepath.Join(b.Root, name) }

// Environ is the whole environment of the case, with this engine unless the case names its own.
func (b Built) Environ(engine string) []string {
	environ := []string{"HOME=" + b.Path("home"), "OPENCLAW_STATE_DIR=" + b.Path("state"), "DOCKER_HOST=" + engine}
	for name, value := range b.Env {
		environ = append(environ, name+"="+value)
	}
	return environ
}

// Add puts more into the tree.
func (b Built) Add(t testing.TB, entries ...Entry) {
	t.Helper()
	for _, entry := range entries {
		path := b.Path(cmp.Or(entry.Dir, entry.Git, entry.Worktree, entry.Symlink, entry.Hardlink, entry.File, entry.In))
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		switch {
		case entry.Dir != "":
			must(t, os.MkdirAll(path, 0o755))
		case entry.Git != "":
			testenv.Git(t, b.Root, "init", "-q", path)
			testenv.Git(t, path, "commit", "-q", "--allow-empty", "-m", "init")
		case entry.Worktree != "":
			testenv.Git(t, b.Path(entry.Of), "worktree", "add", "-q", "--detach", path)
		case entry.Symlink != "":
			must(t, os.Symlink(entry.To, path))
		case entry.Hardlink != "":
			must(t, os.Link(entry.To, path))
		case entry.In != "":
			must(t, os.MkdirAll(path, 0o755))
			testenv.Git(t, path, entry.RunGit...)
		default:
			must(t, os.WriteFile(path, []byte(entry.Text), 0o600))
			if entry.Executable {
				must(t, os.Chmod(path, 0o700))
			}
		}
	}
}

// Store adds ready cards to the board.
func (b Built) Store(t testing.TB, cards ...Card) {
	t.Helper()
	text, err := json.Marshal(cards)
	must(t, err)
	b.Exec(t, statedir.BoardDB, `
		INSERT INTO workboard_cards (id, board_id, title, status, priority, agent_id, position, created_at, updated_at,
			automation_json)
		SELECT value ->> 'id', coalesce(value ->> 'boardId', 'default'), coalesce(value ->> 'title', 'A card'), 'ready',
			'normal',
			value ->> 'agentId', 1000 * (key + 1), 1, 1, nullif(json_remove(value, '$.id', '$.title', '$.agentId'), '{}')
		FROM json_each(?)`, string(text))
}

// Exec runs SQL on a database of the state directory, which it creates if need be.
func (b Built) Exec(t testing.TB, database, query string, args ...any) {
	t.Helper()
	path := b.Path("state/" + database)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	db, err := sqlite.Open(t.Context(), path, url.Values{"_pragma": {"synchronous(OFF)"}})
	must(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), query, args...)
	must(t, err)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
