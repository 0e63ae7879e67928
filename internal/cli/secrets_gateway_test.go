//go:build slow && unix

package cli

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/testenv"
)

// echoingGateway repeats the credential that it was given wherever an answer has room for text.
type echoingGateway struct {
	port string

	mu sync.Mutex
	// The method that goes wrong, or "*" for all but the login, and its answer. Without one it hangs up.
	failing, failure string
	heard            string
}

const login = "connect"

// In an answer, ECHO stands for the credential and SCOPES for those that were asked for.
var gatewayAnswers = map[string]string{
	login: `{"protocol": 4, "server": {"version": "ECHO"}, "auth": {"scopes": SCOPES, "deviceToken": "«device token»"},
		"features": {"methods": ["workboard.cards.start", "remit.status"]}}`,
	"config.get":   `{"path": "ECHO", "raw": "«Gateway token»"}`,
	"remit.status": `{"version": 1, "registered": true, "error": "ECHO", "backend": {"registered": true, "starts": true}}`,
	"workboard.cards.start": `{"runId": "run-ECHO", "sessionKey": "ECHO", "card": {"metadata": {"claim": {"token": ` +
		`"«claim token»"}}}}`,
	"sessions.create": `{"key": "agent:spare:ECHO"}`,
	"sessions.describe": `{"session": {"key": "agent:main:chat", "label": ` +
		`"Chat ECHO «claim token»", "status": "ECHO"}}`,
	"chat.history": `{"messages": [{"role": "user", "content": "Claim token: «claim token»"},
		{"role": "user", "content": "Log in with ECHO"}, {"role": "assistant", "content": "I hold «claim token»"}]}`,
	"chat.abort":   `{"aborted": true}`,
	"tasks.cancel": `{"cancelled": false, "reason": "ECHO", "task": {"task": "Claim token: «claim token»"}}`,
}

func startEchoingGateway(t *testing.T) *echoingGateway {
	g := &echoingGateway{}
	server := httptest.NewServer(g)
	t.Cleanup(server.Close)
	_, g.port, _ = net.SplitHostPort(server.Listener.Addr().String())
	return g
}

func (g *echoingGateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	for frame := `{"type": "event", "event": "connect.challenge"}`; conn.Write(r.Context(), websocket.MessageText,
		[]byte(frame)) == nil; {
		var request gatewayRequest
		if wsjson.Read(r.Context(), conn, &request) != nil {
			return
		}
		var credential string
		frame, credential = g.answer(request)
		if frame == "" {
			_ = conn.Close(websocket.StatusPolicyViolation, "not "+credential)
		}
	}
}

type gatewayRequest struct {
	ID, Method string
	Params     struct {
		Scopes []string
		Auth   struct{ Token, Password string }
	}
}

func (g *echoingGateway) answer(request gatewayRequest) (frame, credential string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.heard = cmp.Or(request.Params.Auth.Token, request.Params.Auth.Password, g.heard)
	answer := `"ok": true, "payload": ` + gatewayAnswers[request.Method]
	if g.failing == request.Method || g.failing == "*" && request.Method != login {
		answer = g.failure
		if answer == "" {
			return "", g.heard
		}
	}
	quoted, _ := json.Marshal(g.heard)
	scopes, _ := json.Marshal(request.Params.Scopes)
	answer = strings.NewReplacer("ECHO", string(quoted[1:len(quoted)-1]), "SCOPES",
		string(scopes)).Replace(markers{}.plant(answer))
	return fmt.Sprintf(`{"type": "res", "id": %q, %s}`, request.ID, answer), g.heard
}

func (g *echoingGateway) fail(method, answer string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.failing, g.failure, g.heard = method, answer, ""
}

func (g *echoingGateway) wantHeard(t *testing.T, kind string) {
	t.Helper()
	g.mu.Lock()
	defer g.mu.Unlock()
	if !strings.Contains(g.heard, markerOf(kind)) {
		t.Errorf("the Gateway was given %q, and not the %s", g.heard, kind)
	}
}

const refusalWithEcho = `"ok": false, "error": {"code": "INVALID_REQUEST", "message": "not ECHO", ` +
	`"details": {"given": "ECHO"}}`

// everyCredential has the Gateway repeat a credential from each place where one can be.
func everyCredential(t *testing.T, original *site) {
	const secrets = `secrets: {providers: {default: {path: "$ROOT/state/secret"}, one: {path: "$ROOT/state/secret", ` +
		`mode: "singleValue"}}}`
	auth := func(auth string) string { return `{gateway: {auth: ` + auth + `}, ` + secrets + `}` }
	for name, v := range map[string]variant{
		"token in the config":         {config: auth(`{mode: "token", token: "«it»"}`)},
		"password that needs escapes": {config: auth(`{password: "<\"«it»\\ &é"}`)},
		"token in an include": {
			config: auth(`{$include: "secret"}`), files: files{"state/secret": `{mode: "token", token: "«it»"}`},
		},
		"token in the environment": {config: auth(`{mode: "token"}`), environ: "OPENCLAW_GATEWAY_TOKEN=«it»"},
		"password in .env":         {config: auth(`{}`), files: files{"state/.env": "OPENCLAW_GATEWAY_PASSWORD=«it»"}},
		"token by substitution":    {config: auth(`{mode: "token", token: "a-${IT}"}`), environ: "IT=«it»"},
		"token from the env block": {config: `{env: {IT: "«it»"}, gateway: {auth: {mode: "token", token: "${IT}"}}}`},
		"reference to a variable":  {config: auth(`{password: {source: "env", id: "IT"}}`), environ: "IT=«it»"},
		"reference into a file": {
			config: auth(`{password: {source: "file", id: "/a"}}`), files: files{"state/secret": `{"a": "«it»"}`},
		},
		"reference to a whole file": {
			config: auth(`{password: {source: "file", provider: "one"}}`), files: files{"state/secret": "«it»\n"},
		},
		"device token as a flag": {flags: "--token «it»"},
		"password as a flag":     {flags: "--url ws://127.0.0.1:$PORT --password «it»"},
	} {
		v.try(t, original, name, func(t *testing.T, s *site, flags string) {
			s.gateway.fail(login, refusalWithEcho)
			s.run(t, step{line: "workboard start free --json " + flags, exit: 2, shows: `not (a-)?\[hidden\]`})
			s.gateway.wantHeard(t, name)
		})
	}

	// These cannot be used, and the error says why.
	for name, v := range map[string]variant{
		"password in --url": {flags: "--url ws://me:«it»@127.0.0.1:$PORT", shows: "not this state directory's"},
		"token in a URL variable": {
			environ: "OPENCLAW_GATEWAY_URL=ws://127.0.0.1:$PORT/%?token=«it»", shows: "never sent|not this state directory's",
		},
		"token of a remote Gateway": {
			config: `{gateway: {mode: "remote", remote: {url: "ws://me:«it»@127.0.0.1:$PORT", token: "«it»"}}}`,
			shows:  `is "remote"`,
		},
		"broken file of secrets": {
			config: auth(`{mode: "token", token: {source: "file", id: "/a"}}`), files: files{"state/secret": `{"a": «it»}`},
			environ: "OPENCLAW_GATEWAY_TOKEN=", shows: "not JSON",
		},
		"token in place of a variable's name": {
			config: auth(`{mode: "token", token: {source: "env", id: "«it»"}}`), environ: "OPENCLAW_GATEWAY_TOKEN=",
			shows: "not set here",
		},
		"key in place of a certificate": {
			config: `{gateway: {tls: {enabled: true, certPath: "$ROOT/state/secret"}}}`, files: files{"state/secret": "«it»"},
			shows: "no PEM certificate",
		},
	} {
		v.try(t, original, name, func(t *testing.T, s *site, flags string) {
			s.gateway.fail(login, `"ok": false, "error": {"details": {"code": "AUTH_TOKEN_MISSING"}}`)
			s.run(t, step{line: "workboard start free " + flags, exit: 2, shows: v.shows})
		})
	}
}

// everyEcho runs each command that dials the Gateway against each way in which that can go wrong.
func everyEcho(t *testing.T, original *site) {
	for name, fault := range map[string]struct{ method, answer, shows string }{
		"refused login": {login, refusalWithEcho, `not \[hidden\]`},
		"echo as a code": {
			login, `"ok": false, "error": {"code": "ECHO", "details": {"code": "AUTH_ECHO"}}`, `AUTH_\[hidden\]`,
		},
		"hang-up at login": {login, "", `not \[hidden\]`},
		"refused call":     {"*", refusalWithEcho, `not \[hidden\]`},
		"echo as a scope": {
			"*", `"ok": false, "error": {"details": {"code": "MISSING_SCOPE", "missingScope": "ECHO"}}`, `scope \[hidden\]`,
		},
		"answer of no shape":  {"*", `"ok": true, "payload": "ECHO"`, `unexpected shape`},
		"hang-up during call": {"*", "", `not \[hidden\]`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := original.copy(t)
			s.run(t, step{line: "plugin install"})
			s.write(t, "state/tmp/openclaw/gateway.state.lock", fmt.Sprintf(`{"pid": %d}`, os.Getpid()))
			for _, line := range []string{
				"workboard start free --admin", "workboard dispatch --admin --json", "workboard open free",
				"workboard capture agent:main:chat",
				"workboard stop claimed --json", "plugin status", "tasks flow cancel flow",
			} {
				s.gateway.fail(fault.method, fault.answer)
				got := testenv.Run(t, s.command(t, line))
				s.checkAnswer(t, "remit "+line, got.Stdout+got.Stderr, fault.shows)
				if got.Exit == 0 { // a refusal is 1, and any other failure 2
					t.Errorf("remit %s: exit 0", line)
				}
				s.gateway.wantHeard(t, "Gateway token")
			}
			s.checkFiles(t)
		})
	}
}
