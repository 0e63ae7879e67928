package exempt

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/store/exemptions"
	"github.com/remit/remit/internal/store/grants"
	"github.com/remit/remit/internal/testenv"
)

const grantsFile, storedFile = "remit/grants.json5", "remit/exempt.json"

// installation begins as the released sample, whose agents are main, ops and web.
type installation struct {
	*testing.T
	keeper Keeper
	dir    string
}

func newInstallation(t *testing.T) *installation {
	in := &installation{T: t, dir: filepath.Join(testenv.Root(t), "state")}
	testenv.CopyDir(t, testenv.Testdata("released", "v1-exempt", "state"), in.dir)
	return in
}

func (in *installation) must(err error) {
	in.Helper()
	if err != nil {
		in.Fatal(err)
	}
}

func (in *installation) write(name, text string) {
	in.must(os.WriteFile(filepath.Join(in.dir, name), []byte(text), 0o600))
}

func (in *installation) location() statedir.Location {
	home := filepath.Dir(in.dir)
	return statedir.Location{StateDir: in.dir, WorkDir: home, Environ: []string{
		"HOME=" + home, "DOCKER_HOST=unix://" + home + "/no-engine.sock", "OPENCLAW_GATEWAY_PORT=1",
	}}
}

// check gives what is then stored, which is empty if there is no file.
func (in *installation) check() string {
	in.must(in.keeper.Check(in.Context(), in.location()))
	text, _ := os.ReadFile(filepath.Join(in.dir, storedFile))
	return string(text)
}

// want takes the exempt agents in order, with * for those to come.
func (in *installation) want(agents string) {
	in.Helper()
	var stored exemptions.Exemptions
	in.must(json.Unmarshal([]byte(in.check()), &stored))
	stored.Agents["*"] = stored.Others
	var exempt []string
	for agent, standing := range stored.Agents {
		if standing.Exempt {
			exempt = append(exempt, agent)
		}
	}
	slices.Sort(exempt)
	if got := strings.Join(exempt, " "); got != agents {
		in.Errorf("exempt are %q, want %q", got, agents)
	}
}

// wantBindsToAgree holds [grants.File.Binds], which answers where no policy is compiled, to the policy's answer.
func (in *installation) wantBindsToAgree(exempt []string) {
	in.Helper()
	state, err := statedir.Locate(in.location())
	in.must(err)
	roster := []string{"main", "ops", "web"}
	file := grants.Read(state, roster).At(time.Now())
	for _, agent := range roster {
		if bound := file.Binds(agent) || file.Doubt(agent) != ""; bound == slices.Contains(exempt, agent) {
			in.Errorf("by the file alone, %s is bound: %t; the policy says the opposite", agent, bound)
		}
	}
}

func TestWhoIsExempt(t *testing.T) {
	for text, want := range map[string]string{
		`{version: 1}`:                    "* main ops web",
		`{version: 1, agents: {web: {}}}`: "* main ops",
		`{version: 1, never: "/a", agents: {ops: {host: true}}}`:     "ops",
		`{version: 1, agents: {ops: {host: {until: "2020-01-01"}}}}`: "* main web",
		`{version: 1, never: [{path: "/a", until: "2020-01-01"}]}`:   "* main ops web",
		`{version: 1, agents: {web: {host: true, read: "a"}}}`:       "* main ops",
		`{version: 1, agents: {`:                                     "",
	} {
		t.Run(text, func(t *testing.T) {
			in := newInstallation(t)
			in.write(grantsFile, text)
			in.want(want)
			in.wantBindsToAgree(strings.Fields(want))
		})
	}
}

func TestTheAnswerIsStoredAsItWasReleased(t *testing.T) {
	in := newInstallation(t)
	released, err := os.ReadFile(filepath.Join(in.dir, storedFile))
	in.must(err)
	for _, damage := range []string{"{", `{"version": 2}`, `{"version": 1}`} {
		in.write(storedFile, damage)
		if got := in.check(); got != string(released) {
			t.Errorf("in place of %s there is %s", damage, got)
		}
	}
}

func TestTheKeeperFollowsTheGrantsAndTheRoster(t *testing.T) {
	in := newInstallation(t)
	in.want("* main ops")
	in.write(grantsFile, `{version: 1, agents: {main: {}}}`)
	in.want("* ops web")
	in.want("* ops web")
	in.write("openclaw.json", `{agents: {ownership: "explicit", entries: {main: {}, added: {}}}}`)
	in.want("* added")
	in.write("openclaw.json", `{`)
	in.want("*")
	in.must(os.Remove(filepath.Join(in.dir, grantsFile)))
	if stored := in.check(); stored != "" {
		t.Errorf("with no grants there is %s", stored)
	}
}
