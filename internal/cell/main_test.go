//go:build linux

package cell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// site is an installation with the agents a and b, and a home that holds its state.
type site struct {
	t    *testing.T
	root string
	env  []string
}

const siteConfig = `{agents: {entries: {a: {default: true, workspace: "$ROOT/ws/a"}, b: {workspace: "$ROOT/ws/b"}}}}`

func newSite(t *testing.T, grants string) *site {
	t.Helper()
	s := &site{t: t, root: testenv.Root(t)}
	s.env = []string{
		"HOME=" + s.path("home"), "PATH=/usr/bin:/bin", "DOCKER_HOST=unix://" + s.path("no-engine.sock"),
		"OPENCLAW_GATEWAY_PORT=1",
	}
	s.write("home/.openclaw/openclaw.json", siteConfig)
	must(t, os.Mkdir(s.path("home/.openclaw/remit"), 0o700))
	s.write("ws/a/readme", "of a\n")
	s.write("ws/b/readme", "of b\n")
	if grants != "" {
		s.grant(grants)
	}
	return s
}

func (s *site) path(name string) string { return filepath.Join(s.root, name) }

func (s *site) expand(text string) string { return strings.ReplaceAll(text, "$ROOT", s.root) }

func (s *site) write(name, text string) {
	s.t.Helper()
	must(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	must(s.t, os.WriteFile(s.path(name), []byte(s.expand(text)), 0o755))
}

func (s *site) grant(text string) {
	s.t.Helper()
	s.write("home/.openclaw/remit/grants.json5", text)
	must(s.t, os.Chmod(s.path("home/.openclaw/remit/grants.json5"), 0o600))
}

func (s *site) where() statedir.Location { return statedir.Location{Environ: s.env} }

func (s *site) open(agent, session string) *Cell {
	s.t.Helper()
	state, err := statedir.Locate(s.where())
	must(s.t, err)
	c, err := Open(state, agent, session)
	must(s.t, err)
	s.t.Cleanup(c.Close)
	return c
}

// walls asks the model about a cell's session, as things are now.
func (s *site) walls(c *Cell) input.Walls {
	s.t.Helper()
	inst, agent, err := openAgent(s.t.Context(), Request{Where: s.where(), Agent: c.agent})
	must(s.t, err)
	walls, err := c.wallsIn(s.t.Context(), inst, agent, c.Folders(agent.Workspace, skillsIn(agent.Workspace)))
	must(s.t, err)
	return walls
}
