//go:build unix

package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/record"
	"github.com/remit/remit/internal/testenv/recorded"
)

const secretValue = "hunter2-of-the-test"

// files has contents by their paths in the workspace.
type files = map[string]string

func (s *site) installation() statedir.State {
	s.t.Helper()
	state, err := statedir.Locate(statedir.Location{StateDir: s.state, Environ: s.environ})
	must(s.t, err)
	return state
}

func (s *site) inWorkspace(name string) string { return filepath.Join(s.root, "workspace", name) }

func (s *site) write(contents files) {
	s.t.Helper()
	for name, content := range contents {
		must(s.t, os.MkdirAll(filepath.Dir(s.inWorkspace(name)), 0o755))
		must(s.t, os.WriteFile(s.inWorkspace(name), []byte(content), 0o644))
	}
}

// record makes a run that wrote these files, and then did the rest.
func (s *site) record(run record.Run, contents files, rest ...func()) record.RunFile {
	s.t.Helper()
	run.Workspace = s.inWorkspace(".")
	must(s.t, os.MkdirAll(run.Workspace, 0o755))
	return recorded.Run(s.t, s.installation(), run, func() {
		s.write(contents)
		for _, step := range rest {
			step()
		}
	})
}

func TestASecretIsAnsweredOnlyToAWriterWhoAsks(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	must(t, os.WriteFile(filepath.Join(s.state, "openclaw.json"), []byte(`{agents: {entries: {main: {}}}}`), 0o600))
	run := s.record(record.Run{}, files{".env": "KEY=" + secretValue + "\n"}).Run
	for _, caller := range []string{api.Read, "agent:main", api.Write} {
		s.serve("serve", "--as", caller)
		for _, method := range []string{"remit.runs", "remit.runs.diff"} {
			for _, asks := range []bool{false, true} {
				call := request(t, method, object{"run": run.ID, "showSecrets": asks})
				got := send(t, http.MethodPost, s.at("/api/rpc"), call, "Content-Type", "application/json")
				want := method == "remit.runs.diff" && asks && caller == api.Write
				if strings.Contains(got.body, secretValue) != want || got.header.Get("Cache-Control") != "no-store" {
					t.Errorf("%s got %v and %s for %s", caller, got.header, got.body, call)
				}
			}
		}
	}
}
