package mcp

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/param"
	"github.com/remit/remit/internal/testenv"
)

// installation has the unrestricted agents ann and bob, and cat, who is kept to its workspace.
type installation struct {
	t        *testing.T
	root     string
	location statedir.Location
	ticks    atomic.Int64
}

func install(t *testing.T) *installation {
	i := &installation{t: t, root: testenv.Root(t)}
	for _, dir := range []string{"state", "home", "ann", "bob", "cat"} {
		must(t, os.Mkdir(i.path(dir), 0o700))
	}
	config := fmt.Sprintf(`{gateway: {port: %d}, plugins: {entries: {workboard: {enabled: false}}}, agents: {entries: {
		ann: {default: true, workspace: %q}, bob: {workspace: %q},
			cat: {workspace: %q, tools: {fs: {workspaceOnly: true}}}}}}`,
		testenv.FreePort(t), i.path("ann"), i.path("bob"), i.path("cat"))
	must(t, os.WriteFile(i.path("state/openclaw.json"), []byte(config), 0o600))
	i.location = statedir.Location{
		StateDir: i.path("state"),
		Environ:  []string{"HOME=" + i.path("home"), "DOCKER_HOST=unix://" + i.path("no-engine.sock")},
	}
	return i
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (i *installation) path(name string) string { return filepath.Join(i.root, name) }

func (i *installation) session(as string) *api.Session {
	session, err := api.Open(i.location, as, func(note string) { i.t.Log(note) })
	must(i.t, err)
	session.Clock = func() time.Time { return time.UnixMilli(1_800_000_000_000 + i.ticks.Add(10)) }
	return session
}

// admin runs an operation as an operator.
func (i *installation) admin(method, params string, args ...any) answer {
	i.t.Helper()
	var in param.Object
	must(i.t, json.Unmarshal(fmt.Appendf(nil, params, args...), &in))
	result, err := i.session("operator.admin").Call(i.t.Context(), "workboard."+method, in)
	must(i.t, err)
	encoded, err := board.Marshal(result)
	must(i.t, err)
	return answer(encoded)
}

type client struct {
	*sdk.ClientSession
	t      *testing.T
	called map[string]bool
}

func (i *installation) connect(agent string, options Options) *client {
	server, err := New(i.t.Context(), *i.session("agent:" + agent), options)
	must(i.t, err)
	near, far := sdk.NewInMemoryTransports()
	_, err = server.Connect(i.t.Context(), far, nil)
	must(i.t, err)
	return dial(i.t, near)
}

func dial(t *testing.T, transport sdk.Transport) *client {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport,
		nil)
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return &client{session, t, map[string]bool{}}
}

func (c *client) try(name, params string, args ...any) (text answer, failed bool) {
	c.t.Helper()
	if name != "remit_check" {
		name = "workboard_" + name
	}
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{
		Name: name, Arguments: json.RawMessage(fmt.Sprintf(params, args...)),
	})
	must(c.t, err)
	if !result.IsError && result.StructuredContent == nil {
		c.t.Errorf("%s has no structured result", name)
	}
	c.called[name] = true
	return answer(result.Content[0].(*sdk.TextContent).Text), result.IsError
}

func (c *client) call(name, params string, args ...any) answer {
	c.t.Helper()
	text, failed := c.try(name, params, args...)
	if failed {
		c.t.Fatalf("%s: %s", name, text)
	}
	return text
}

func (c *client) refused(because, name, params string, args ...any) {
	c.t.Helper()
	if text, failed := c.try(name, params, args...); !failed || !strings.Contains(string(text), because) {
		c.t.Errorf("%s %s gave %s, want a refusal with %q", name, params, text, because)
	}
}

func (c *client) tools() map[string]*sdk.Tool {
	all := map[string]*sdk.Tool{}
	for tool, err := range c.Tools(c.t.Context(), nil) {
		must(c.t, err)
		all[tool.Name] = tool
	}
	return all
}

// answer is a result's JSON.
type answer string

// at prints the value at a dotted path, in which # is a list's length.
func (a answer) at(path string) string {
	var value any
	if err := json.Unmarshal([]byte(a), &value); err != nil {
		return err.Error()
	}
	for step := range strings.SplitSeq(path, ".") {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		switch index, err := strconv.Atoi(step); {
		case step == "#":
			value = len(list)
		case err == nil && index < len(list):
			value = list[index]
		default:
			value = object[step]
		}
	}
	return fmt.Sprint(value)
}

// has checks pairs of a path and its value.
func (a answer) has(t *testing.T, pairs ...string) answer {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := a.at(pairs[i]); got != pairs[i+1] {
			t.Errorf("%s is %s, want %s, in %s", pairs[i], got, pairs[i+1], a)
		}
	}
	return a
}
