package gateway_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/testenv"
)

func TestDialAsksForExactlyTheScopesAndReportsThoseGranted(t *testing.T) {
	for want, scopes := range map[string][]string{`"scopes":[]`: nil, `"scopes":["operator.write"]`: {gateway.Write}} {
		asked := make(chan request, 1)
		client, err := gateway.Dial(t.Context(), serve(t, script(func(p peer) { asked <- p.greet(welcome) })), scopes...)
		if err != nil {
			t.Fatal(err)
		}
		params := string((<-asked).Params)
		if !strings.Contains(params, want) || !strings.Contains(params, `"auth":{"token":"`+token+`"}`) {
			t.Errorf("connect has %s, want %s and the token", params, want)
		}
		if !slices.Equal(client.Scopes, []string{gateway.Read}) || !client.Has("listed") || client.Has("other") ||
			client.Version != "2026.9.6" {
			t.Errorf("scopes %q, methods %q, version %q", client.Scopes, client.Methods, client.Version)
		}
		_ = client.Close()
	}
}

func TestDialTellsFailuresApart(t *testing.T) {
	answering := func(fields string) http.Handler { return script(func(p peer) { p.greet(fields) }) }
	denying := func(code string) http.Handler {
		return answering(refused("INVALID_REQUEST", "not "+token, `{"code":"`+code+`","got":"`+token+`"}`))
	}
	for name, c := range map[string]struct {
		server http.Handler
		kind   error
		text   string
	}{
		"wrong token":     {denying("AUTH_TOKEN_MISMATCH"), gateway.ErrAuth, "gateway.auth"},
		"no device":       {denying("DEVICE_IDENTITY_REQUIRED"), gateway.ErrAuth, "DEVICE_IDENTITY_REQUIRED"},
		"locked out":      {denying("AUTH_RATE_LIMITED"), gateway.ErrAuth, "wait"},
		"capped token":    {denying("AUTH_SCOPE_MISMATCH"), gateway.ErrScope, "scopes"},
		"other protocol":  {denying("PROTOCOL_MISMATCH"), gateway.ErrProtocol, "upgrade"},
		"a new refusal":   {denying("NEW"), gateway.ErrRefused, "not [hidden]"},
		"newer hello":     {answering(`"ok":true,"payload":{"protocol":5}`), gateway.ErrProtocol, "protocol 5"},
		"a web server":    {http.NotFoundHandler(), gateway.ErrProtocol, "404"},
		"another service": {script(func(p peer) { p.send("hello"); p.next() }), gateway.ErrProtocol, "gateway.port"},
		"hangs up":        {script(func(p peer) { _ = p.Close(1008, "bye "+token) }), gateway.ErrClosed, "1008 bye"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := gateway.Dial(t.Context(), serve(t, c.server))
			wantError(t, err, c.kind, c.text)
		})
	}
	_, err := gateway.Dial(t.Context(), gateway.Endpoint{Port: testenv.FreePort(t)})
	wantError(t, err, gateway.ErrNotRunning, "ws://127.0.0.1:")
}

func TestDialGivesUpAtTheDeadline(t *testing.T) {
	for name, server := range map[string]http.HandlerFunc{
		"no upgrade": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"no hello":   script(func(p peer) { p.send(challenge); p.next(); p.next() }),
		"no challenge": script(func(p peer) {
			if r := p.next(); r.Method != "" {
				t.Error("the credential went to a server that had not opened as a Gateway")
			}
		}),
	} {
		t.Run(name, func(t *testing.T) {
			_, err := gateway.Dial(briefly(t), serve(t, server))
			wantError(t, err, gateway.ErrTimeout, "in time")
		})
	}
}

func TestDialWaitsForAGatewayThatIsStarting(t *testing.T) {
	var attempts atomic.Int32
	client, err := gateway.Dial(t.Context(), serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch attempts.Add(1) {
		case 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 2:
			script(func(p peer) { p.greet(starting) })(w, r)
		default:
			script(func(p peer) { p.greet(welcome) })(w, r)
		}
	})))
	if err != nil || attempts.Load() != 3 {
		t.Fatalf("%v after %d attempts", err, attempts.Load())
	}
	_ = client.Close()

	ctx, cancel := context.WithTimeout(t.Context(), 1900*time.Millisecond) // too short for the wait and another attempt
	defer cancel()
	_, err = gateway.Dial(ctx,
		serve(t, script(func(p peer) { p.greet(`"ok":false,"error":{"code":"UNAVAILABLE","retryAfterMs":1000}`) })))
	wantError(t, err, gateway.ErrStarting, "still starting")
}

func TestDialFollowsNoRedirect(t *testing.T) {
	other := serve(t, script(func(peer) { t.Error("the redirect was followed") }))
	_, err := gateway.Dial(t.Context(),
		serve(t, http.RedirectHandler(fmt.Sprint("http://127.0.0.1:", other.Port), http.StatusFound)))
	wantError(t, err, gateway.ErrProtocol, "302")
}

func TestDialAcceptsOnlyThePinnedCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(script(func(p peer) { p.greet(welcome) }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	endpoint := endpointOf(server)

	endpoint.Certificate = []byte("another")
	_, err := gateway.Dial(t.Context(), endpoint)
	wantError(t, err, gateway.ErrAuth, "certificate")

	endpoint.Certificate = server.Certificate().Raw
	client, err := gateway.Dial(t.Context(), endpoint)
	if err != nil {
		t.Fatal(err)
	}
	_ = client.Close()
}

func TestEndpointHidesItsCredential(t *testing.T) {
	endpoint := gateway.Endpoint{Token: token, Password: token}
	encoded, err := json.Marshal(endpoint)
	shown := fmt.Sprintf("%v %+v %#v %s %s", endpoint, endpoint, endpoint, endpoint.Token, encoded)
	if err != nil || strings.Contains(shown, token) {
		t.Errorf("%s, %v", shown, err)
	}
}
