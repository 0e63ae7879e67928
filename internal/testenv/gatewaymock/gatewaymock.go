// Package gatewaymock answers as a Gateway does. Only tests import it.
package gatewaymock

import (
	"cmp"
	"encoding/json"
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

// Serve answers as a Gateway whose plugin is in force.
func Serve(t testing.TB, plugin Plugin) (port int) {
	return Answer(t, []string{"remit.status"}, func(string, map[string]any) (string, error) {
		return fmt.Sprintf(
			`{"version":1,"registered":true,"calls":true,"early":true,"sessions":%t,"mode":%q,"policy":%q,"backend":%s}`,
			!plugin.BeforeGrants, plugin.Mode, policy.New().Digest(),
			cmp.Or(plugin.Backend, `{"registered":true,"starts":true}`)), nil
	})
}

// Answerer gives the JSON that answers a call, or the error with which the Gateway refuses it.
type Answerer func(method string, params map[string]any) (payload string, refusal error)

// Answer listens on the loopback address until the test ends. It offers these methods, and grants the scopes asked for.
func Answer(t testing.TB, methods []string, answer Answerer) (port int) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		send := func(frame object) { _ = wsjson.Write(r.Context(), conn, frame) }
		send(object{"type": "event", "event": "connect.challenge", "payload": object{"nonce": "n"}})
		for {
			var call request
			if wsjson.Read(r.Context(), conn, &call) != nil {
				return
			}
			send(call.reply(methods, answer))
		}
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().(*net.TCPAddr).Port
}

const connectMethod = "connect"

type object = map[string]any

type request struct {
	ID, Method string
	Params     object
}

func (r request) reply(methods []string, answer Answerer) object {
	if r.Method == connectMethod {
		return object{"type": "res", "id": r.ID, "ok": true, "payload": object{
			"protocol": 4, "server": object{"version": "2026.9.6"}, "auth": object{"scopes": r.Params["scopes"]},
			"features": object{"methods": methods},
		}}
	}
	payload, refusal := answer(r.Method, r.Params)
	if refusal != nil {
		failure := object{"code": "workboard_error", "message": refusal.Error()}
		return object{"type": "res", "id": r.ID, "ok": false, "error": failure}
	}
	return object{"type": "res", "id": r.ID, "ok": true, "payload": json.RawMessage(payload)}
}
