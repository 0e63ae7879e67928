//go:build unix

package diff_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/render"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/runs/diff"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/recorded"
)

// site is an installation with one workspace.
type site struct {
	t        *testing.T
	work     string
	location statedir.Location
	state    statedir.State
}

func newSite(t *testing.T) *site {
	s := &site{t: t, work: testenv.Root(t)}
	s.location = statedir.Location{StateDir: testenv.Root(t), Environ: []string{
		"HOME=" + t.TempDir(), "DOCKER_HOST=unix://" + s.work + "/no-engine.sock",
		fmt.Sprint("OPENCLAW_GATEWAY_PORT=", testenv.FreePort(t)),
	}}
	var err error
	s.state, err = statedir.Locate(s.location)
	s.must(err)
	return s
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.work, name)
}

func (s *site) write(name, text string) { s.writeAs(name, text, 0o644) }

func (s *site) writeAs(name, text string, mode fs.FileMode) {
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.must(os.WriteFile(s.path(name), []byte(text), mode))
	s.must(os.Chmod(s.path(name), mode))
}

func (s *site) run(change func(), others ...string) record.RunFile {
	return recorded.Run(s.t, s.state, record.Run{Workspace: s.work}, change, others...)
}

func (s *site) diff(file record.RunFile, options diff.Options) diff.Diff {
	book, err := runs.OpenBook(s.t.Context(), s.state)
	s.must(err)
	s.t.Cleanup(book.Close)
	options.Location = s.location
	changes, err := diff.Of(s.t.Context(), book, file, options)
	s.must(err)
	return changes
}

func (s *site) patch(file record.RunFile, options diff.Options) string {
	var text strings.Builder
	render.Patch(&text, s.diff(file, options), false)
	return text.String()
}

// want takes the parts that a text must have, and behind "!" those that it must not.
func (s *site) want(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if rest, banned := strings.CutPrefix(part, "!"); strings.Contains(text, rest) == banned {
			s.t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
