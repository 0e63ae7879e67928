// Package gatewaymock answers as a Gateway whose plugin is in force. Only tests import it.
package gatewaymock

import (
	"cmp"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/remit/remit/policy"
)

// Plugin is what the Gateway says of its plugin.
type Plugin struct {
	Mode string
	// BeforeGrants makes it one that judges only the workers of cards.
	BeforeGrants bool
	// Backend is the JSON that it gives on its sandbox back end. If it is empty, that is sound.
	Backend string
}

// Serve listens on the loopback address until the test ends.
func Serve(t testing.TB, plugin Plugin) (port int) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		send := func(text string) { _ = conn.Write(r.Context(), websocket.MessageText, []byte(text)) }
		send(`{"type":"event","event":"connect.challenge","payload":{"nonce":"n"}}`)
		payload := `{"protocol":4,"server":{"version":"2026.9.6"},"auth":{"scopes":["operator.read"]},` +
			`"features":{"methods":["remit.status"]}}`
		var request struct{ ID string }
		for wsjson.Read(r.Context(), conn, &request) == nil {
			send(fmt.Sprintf(`{"type":"res","id":%q,"ok":true,"payload":%s}`, request.ID, payload))
			payload = fmt.Sprintf(
				`{"version":1,"registered":true,"calls":true,"early":true,"sessions":%t,"mode":%q,"policy":%q,"backend":%s}`,
				!plugin.BeforeGrants, plugin.Mode, policy.New().Digest(),
				cmp.Or(plugin.Backend, `{"registered":true,"starts":true}`))
		}
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().(*net.TCPAddr).Port
}
