package enforce

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/runs"
	"github.com/remit/remit/internal/sqlite"
	"github.com/remit/remit/internal/store/record"
)

// plugin asks an enforcer as index.js does, about the run of the card "early" that an admin has started.
type plugin struct {
	t             *testing.T
	where         statedir.Location
	state         statedir.State
	session       Session
	gateway, mode string
	enforcer      *Enforcer
	stop          func()
}

func newPlugin(t *testing.T) *plugin {
	t.Parallel()
	p := &plugin{
		t: t, gateway: "g",
		session: runBy(gateway.Admin, "agent:a:subagent:workboard-default-early", "workboard:early:20"),
	}
	p.where, p.state = newState(t)
	must(t, os.Mkdir(p.folder(""), 0o700))
	p.start()
	return p
}

func (p *plugin) start() {
	p.enforcer = New(p.t.Context(), logged{p.t})
	p.stop = sync.OnceFunc(p.enforcer.Close)
	p.t.Cleanup(p.stop)
}

type logged struct{ t *testing.T }

func (l logged) Problem(text string) { l.t.Log(text) }

func (l logged) Stopped(sessionKey string) { l.t.Log("stopped", sessionKey) }

// configured gives the enforcer the present settings, as every request does.
func (p *plugin) configured() *Enforcer {
	settings := Settings{Where: p.where, Mode: cmp.Or(p.mode, record.ModeEnforce), Gateway: p.gateway}
	must(p.t, p.enforcer.Configure(p.t.Context(), settings))
	return p.enforcer
}

func (p *plugin) begin() Answer {
	answer, err := p.configured().Begin(p.t.Context(), p.session)
	must(p.t, err)
	return answer
}

func (p *plugin) call(call Call) Answer {
	answer, err := p.configured().Judge(p.t.Context(), p.session, call)
	must(p.t, err)
	return answer
}

func (p *plugin) called(call Call) { must(p.t, p.configured().Called(p.t.Context(), p.session, call)) }

func (p *plugin) end() { p.configured().End(p.t.Context(), p.session) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p *plugin) folder(name string) string { return filepath.Join(p.where.WorkDir, "a", name) }

// want makes a call that is refused with that code, or allowed if there is none.
func (p *plugin) want(code string, call Call) {
	p.t.Helper()
	if answer := p.call(call); answer.Allow != (code == "") || !strings.Contains(answer.Message, code) {
		p.t.Errorf("%+v gave %+v, want the refusal %q", call, answer, code)
	}
}

// patiently waits for a reader, as the Gateway does.
var patiently = url.Values{"_pragma": {"busy_timeout(5000)"}}

func (p *plugin) alter(statement string) {
	db, err := sqlite.Open(p.t.Context(), p.state.Path(statedir.BoardDB), patiently)
	must(p.t, err)
	defer db.Close()
	_, err = db.ExecContext(p.t.Context(), statement+" WHERE id = 'early'")
	must(p.t, err)
}

func (p *plugin) write(path, text string) {
	must(p.t, cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)))
}

func (p *plugin) run() record.Run {
	listing, err := runs.List(p.t.Context(), p.state, runs.Filter{})
	if err != nil || len(listing.Runs) != 1 {
		p.t.Fatalf("%+v, %v", listing, err)
	}
	return listing.Runs[0].Run
}

var (
	command = Call{Tool: "exec", Params: map[string]string{"command": "true"}}
	report  = Call{Tool: "workboard_block", Params: map[string]string{"id": "early"}}
)

// configure gives the agent "a" more settings.
func (p *plugin) configure(settings string) {
	config, err := os.ReadFile(p.state.ConfigPath)
	must(p.t, err)
	p.write(p.state.ConfigPath, strings.Replace(string(config), `"~/a"`, `"~/a", `+settings, 1))
}
