package dispatch_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/remit/remit/internal/api"
	"github.com/remit/remit/internal/board"
	"github.com/remit/remit/internal/dispatch"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/param"
)

const (
	storedToken   = "stored-token"
	connectMethod = "connect"
)

type object = map[string]any

// fixture is an installation with a mock Gateway. Its agents a to e have no sandbox, so the gate
// allows an admin's cards to an admin, and nothing else.
type fixture struct {
	*testing.T
	root   string
	server *httptest.Server
	port   int
	now    time.Time

	// What the mock answers. It grants the scopes asked for unless grants is set.
	grants  []string
	methods []string
	answer  func(method string, params object) (payload object, refusal string)

	mu       sync.Mutex
	requests []request
}

// hangUp, given as a refusal, has the mock close the connection without an answer.
const hangUp = "hang up"

type request struct {
	ID, Method string
	Params     object
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, root: t.TempDir(), now: time.Now(), methods: []string{"workboard.cards.start"}}
	f.answer = func(string, object) (object, string) { return object{"sessionKey": "s", "runId": "r"}, "" }
	f.server = httptest.NewServer(http.HandlerFunc(f.serve))
	t.Cleanup(f.server.Close)
	f.port = f.server.Listener.Addr().(*net.TCPAddr).Port
	f.configure("local", `{}`)
	return f
}

func (f *fixture) configure(mode, defaults string) {
	var agents []string
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		agents = append(agents, fmt.Sprintf("%s: {workspace: %q, default: %t}", id, filepath.Join(f.root, id), id == "a"))
	}
	f.check(os.MkdirAll(filepath.Join(f.root, "state"), 0o700))
	f.check(os.WriteFile(f.configPath(),
		fmt.Appendf(nil, `{gateway: {mode: %q, port: %d, auth: {mode: "token", token: %q}},
		agents: {defaults: %s, entries: {%s}}}`, mode, f.port, storedToken, defaults, strings.Join(agents, ",")), 0o600))
}

func (f *fixture) configPath() string { return filepath.Join(f.root, "state", "openclaw.json") }

func (f *fixture) serve(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	ctx := context.Background()
	_ = wsjson.Write(ctx, conn, object{"type": "event", "event": "connect.challenge"})
	for {
		var req request
		if wsjson.Read(ctx, conn, &req) != nil {
			return
		}
		f.mu.Lock()
		f.requests = append(f.requests, req)
		answer := f.respond(req)
		f.mu.Unlock()
		if answer == nil {
			return
		}
		answer["type"], answer["id"], answer["ok"] = "res", req.ID, answer["error"] == nil
		_ = wsjson.Write(ctx, conn, answer)
	}
}

func (f *fixture) respond(req request) object {
	if req.Method != connectMethod {
		payload, refusal := f.answer(req.Method, req.Params)
		if refusal == hangUp {
			return nil
		}
		if refusal != "" {
			return object{"error": object{"code": "workboard_error", "message": refusal}}
		}
		return object{"payload": payload}
	}
	if auth, _ := req.Params["auth"].(object); auth["token"] != storedToken && auth["token"] != "device-token" {
		return object{
			"error": object{"code": "INVALID_REQUEST", "message": "no", "details": object{"code": "AUTH_TOKEN_MISMATCH"}},
		}
	}
	scopes := req.Params["scopes"]
	if f.grants != nil {
		scopes = f.grants
	}
	return object{
		"payload": object{"protocol": 4, "auth": object{"scopes": scopes}, "features": object{"methods": f.methods}},
	}
}

// sent gives the parameters of each call of a method.
func (f *fixture) sent(method string) (params []object) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, req := range f.requests {
		if req.Method == method {
			params = append(params, req.Params)
		}
	}
	return params
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) session(as string) *api.Session {
	environ := []string{
		"HOME=" + f.root, "TMPDIR=" + f.root, "DOCKER_HOST=unix://" + filepath.Join(f.root, "no-engine"),
		fmt.Sprint("OPENCLAW_GATEWAY_PORT=", f.port),
	}
	s, err := api.Open(
		statedir.Location{StateDir: filepath.Join(f.root, "state"), Environ: environ, WorkDir: f.root}, as, func(string) {},
	)
	f.check(err)
	s.Clock = func() time.Time { return f.now }
	return s
}

func (f *fixture) as(caller string) dispatch.Dispatcher { return f.session(caller).Dispatcher() }

// create saves a ready card, with more fields as the inside of a JSON object.
func (f *fixture) create(as, title, agent, more string) (card *board.Card) {
	f.Helper()
	in := param.Object{"title": title, "agentId": agent, "status": "ready"}
	f.check(json.Unmarshal([]byte("{"+more+"}"), &in))
	f.write(as, func(tx *board.Tx) (err error) {
		card, err = tx.Create(param.Decode[board.CreateParams](in))
		return err
	})
	return card
}

func (f *fixture) write(as string, run func(*board.Tx) error) {
	f.Helper()
	f.check(f.session(as).Board().Write(f.Context(), run))
}

func (f *fixture) card(id string) *board.Card {
	f.Helper()
	card, err := f.as(gateway.Read).Card(f.Context(), id)
	f.check(err)
	return card
}

// pass gives each outcome as "title outcome", with the cause and the card in the way or the first code.
func (f *fixture) pass(d dispatch.Dispatcher, options dispatch.Options, want ...string) *dispatch.Report {
	f.Helper()
	report, err := d.Pass(f.Context(), options)
	f.check(err)
	var got []string
	for _, o := range report.Outcomes {
		line := o.Title + " " + o.Outcome
		if len(o.Reasons) > 0 {
			line += " " + o.Reasons[0].Code
		}
		if o.Wait != nil {
			line += " " + o.Wait.Cause
			if o.Wait.CardID != "" {
				line += " " + f.card(o.Wait.CardID).Title
			}
		}
		got = append(got, strings.TrimSpace(line))
	}
	if !slices.Equal(got, want) {
		f.Errorf("outcomes:\n got %q\nwant %q", got, want)
	}
	return report
}
