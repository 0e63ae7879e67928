package gateway_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/remit/remit/internal/openclaw/gateway"
)

const (
	token     = "s3cret-token"
	challenge = `{"type":"event","event":"connect.challenge","payload":{"nonce":"n"}}`
	welcome   = `"ok":true,"payload":{"protocol":4,"server":{"version":"2026.9.6"},` +
		`"auth":{"scopes":["operator.read"]},"features":{"methods":["listed"]}}`
	starting = `"ok":false,"error":{"code":"UNAVAILABLE","retryAfterMs":1,"details":{"reason":"startup-sidecars"}}`
)

type request struct {
	ID, Method string
	Params     json.RawMessage
}

// peer is the server's side of one connection.
type peer struct{ *websocket.Conn }

func (p peer) send(text string) {
	_ = p.Write(context.Background(), websocket.MessageText, []byte(text))
}

func (p peer) answer(r request, fields string) {
	p.send(fmt.Sprintf(`{"type":"res","id":%q,%s}`, r.ID, fields))
}

// next returns an empty request once the client has gone.
func (p peer) next() (r request) {
	_ = wsjson.Read(context.Background(), p.Conn, &r)
	return r
}

func (p peer) greet(fields string) request {
	p.send(challenge)
	r := p.next()
	p.answer(r, fields)
	return r
}

func script(play func(peer)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			play(peer{conn})
			_ = conn.CloseNow()
		}
	}
}

func serve(t *testing.T, handler http.Handler) gateway.Endpoint {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return endpointOf(server)
}

func endpointOf(server *httptest.Server) gateway.Endpoint {
	return gateway.Endpoint{Port: server.Listener.Addr().(*net.TCPAddr).Port, Token: token}
}

// connect returns a client whose server goes on with play after the handshake.
func connect(t *testing.T, play func(peer)) *gateway.Client {
	t.Helper()
	client, err := gateway.Dial(t.Context(), serve(t, script(func(p peer) { p.greet(welcome); play(p) })), gateway.Read)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func briefly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func refused(code, message, details string) string {
	return fmt.Sprintf(`"ok":false,"error":{"code":%q,"message":%q,"details":%s}`, code, message, details)
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	e, ok := errors.AsType[*gateway.Error](err)
	if !ok || !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want %q as %q", err, text, kind)
	}
	if all := e.Error() + e.Message + string(e.Details); strings.Contains(all, token) {
		t.Errorf("the credential shows in %s", all)
	}
}
