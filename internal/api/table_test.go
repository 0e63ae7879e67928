package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/testenv"
)

// site is an installation with the sandboxed agents a and b, and neither an engine nor a Gateway.
type site struct {
	t           *testing.T
	state, work string
}

func newSite(t *testing.T) site {
	work, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := site{t, t.TempDir(), work}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("DOCKER_HOST", "unix://"+filepath.Join(s.state, "no-engine.sock"))
	t.Setenv("OPENCLAW_GATEWAY_PORT", fmt.Sprint(testenv.FreePort(t)))
	t.Setenv("OPENCLAW_CONFIG_PATH", "")
	s.configure(fmt.Sprintf(`{agents: {defaults: {sandbox: {mode: "all", workspaceAccess: "rw"}},
		entries: {a: {default: true, workspace: %q}, b: {workspace: %q}}}}`, s.path("a"), s.path("b")))
	return s
}

func (s site) path(name string) string { return filepath.Join(s.work, name) }

func (s site) configure(config string) {
	if err := os.WriteFile(filepath.Join(s.state, "openclaw.json"), []byte(config), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s site) as(caller string) *Session {
	session, err := Open(statedir.Location{StateDir: s.state}, caller, func(note string) { s.t.Log(note) })
	if err != nil {
		s.t.Fatal(err)
	}
	return session
}

func (s site) call(caller, method, params string, values ...any) (any, error) {
	var in param.Object
	if err := json.Unmarshal(fmt.Appendf(nil, params, values...), &in); err != nil {
		s.t.Fatal(err)
	}
	return s.as(caller).Call(s.t.Context(), "workboard."+method, in)
}

func (s site) card(caller, method, params string, values ...any) *board.Card {
	s.t.Helper()
	result, err := s.call(caller, "cards."+method, params, values...)
	if err != nil {
		s.t.Fatalf("%s as %s: %v", method, caller, err)
	}
	return result.(CardResult).Card
}

func TestReaderMayCallOnlyWhatReads(t *testing.T) {
	reading := strings.Fields(`cards.list cards.runs cards.stats cards.export cards.diagnostics cards.attachments.list
		cards.attachments.get boards.list notifications.list notifications.events`)
	s, methods := newSite(t), map[string]bool{}
	for _, op := range All() {
		method, isBoards := strings.CutPrefix(op.Name, "workboard.")
		if !isBoards {
			continue
		}
		methods[method] = true
		_, err := s.call(Read, method, `{"id": "x", "title": "A"}`)
		if errors.Is(err, ErrScope) == slices.Contains(reading, method) {
			t.Errorf("%s: %v", method, err)
		}
	}
	if entries, _ := os.ReadDir(s.state); len(methods) != 47 || len(entries) != 1 {
		t.Errorf("%d methods left %v", len(methods), entries)
	}
}

func TestEveryParameterIsExplained(t *testing.T) {
	closed := map[string][]string{"priority": board.Priorities, "templateId": board.Templates, "status": board.Statuses}
	for _, op := range All() {
		seen := map[string]bool{}
		for _, p := range op.Parameters(param.Operators) {
			if p.Help == "" || p.Type == "" || seen[p.Name] {
				t.Errorf("%s: %+v", op.Name, p)
			}
			seen[p.Name] = true
			values, isClosed := closed[p.Name]
			if isClosed && op.Name == "workboard.cards.create" && !slices.Equal(p.Enum, values) {
				t.Errorf("%s may be %v, and the store has %v", p.Name, p.Enum, values)
			}
		}
	}
}

func TestSchemaFollowsNesting(t *testing.T) {
	op, _ := Find("workboard.cards.decompose")
	schema := fmt.Sprint(param.Schema(op.Parameters(param.Tools)))
	for _, want := range []string{
		"required:[title] type:object] type:array]", "enum:[scratch dir worktree]", "items:map[type:string]",
	} {
		if !strings.Contains(schema, want) {
			t.Errorf("%s lacks %s", schema, want)
		}
	}
}

func TestDisabledNoteNamesTheCause(t *testing.T) {
	const on = "entries: {workboard: {enabled: true}}"
	s := newSite(t)
	for plugins, cause := range map[string]string{
		on:                                       "",
		"allow: ['workboard']":                   "workboard.enabled",
		"allow: ['workboard'], " + on:            "",
		"":                                       "workboard.enabled",
		"entries: {workboard: {enabled: false}}": "workboard.enabled",
		"enabled: false, " + on:                  "plugins.enabled",
		"deny: ['Workboard'], " + on:             "plugins.deny",
		"allow: ['other'], " + on:                "plugins.allow",
	} {
		s.configure("{plugins: {" + plugins + "}}")
		if note := s.as(Read).DisabledNote(t.Context()); (note == "") != (cause == "") || !strings.Contains(note, cause) {
			t.Errorf("%s: %q", plugins, note)
		}
	}
}
