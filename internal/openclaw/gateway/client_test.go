package gateway_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/remit/remit/internal/openclaw/gateway"
)

func TestCallTellsRefusalsApart(t *testing.T) {
	lacks := func(scope string) string {
		return refused("FORBIDDEN", "missing scope: "+scope, `{"code":"MISSING_SCOPE","missingScope":"`+scope+`"}`)
	}
	for name, c := range map[string]struct {
		method, answer string
		kind           error
		text           string
	}{
		"scope": {
			"listed", lacks(gateway.Admin), gateway.ErrScope,
			"needs the scope operator.admin, and this connection has operator.read",
		},
		"scope in words only": {
			"listed", refused("INVALID_REQUEST", "missing scope: operator.write", "null"), gateway.ErrScope, gateway.Write,
		},
		"unknown to an admin": {
			"other", refused("INVALID_REQUEST", "unknown method: other", "null"), gateway.ErrUnknownMethod, "other",
		},
		"unknown to a reader": {"other", lacks(gateway.Admin), gateway.ErrUnknownMethod, "other"},
		"the method's own":    {"listed", refused("workboard_error", "no card "+token, "[1]"), gateway.ErrRefused, "no card"},
		"failed, no retry":    {"listed", refused("UNAVAILABLE", "disk full", "null"), gateway.ErrRefused, "disk full"},
		"another shape":       {"listed", `"ok":true,"payload":[]`, gateway.ErrProtocol, "shape"},
		"too large": {
			"listed", `"ok":true,"payload":"` + strings.Repeat("x", 32<<20) + `"`, gateway.ErrProtocol, "32 MiB",
		},
	} {
		t.Run(name, func(t *testing.T) {
			client := connect(t, func(p peer) { p.answer(p.next(), c.answer) })
			wantError(t, client.Call(t.Context(), c.method, nil, &struct{}{}), c.kind, c.text)
		})
	}
}

func TestRefusalKeepsItsCodeAndDetailsButNoEscapes(t *testing.T) {
	client := connect(t, func(p peer) {
		p.answer(
			p.next(), `"ok":false,"error":{"code":"workboard_conflict","message":"\u001b[2Jchanged","details":{"card":{}}}`,
		)
	})
	e, _ := errors.AsType[*gateway.Error](client.Call(t.Context(), "listed", nil, nil))
	if e == nil || e.Code != "workboard_conflict" || string(e.Details) != `{"card":{}}` ||
		strings.Contains(e.Error(), "\x1b") {
		t.Errorf("got %#v", e)
	}
}

func TestAnswersFindTheirCallsInAnyOrder(t *testing.T) {
	client := connect(t, func(p peer) {
		first, second := p.next(), p.next()
		for _, r := range []request{second, first} {
			p.send(`{"type":"event","event":"tick"}`)
			p.answer(r, `"ok":true,"payload":`+string(r.Params))
		}
	})
	var calls sync.WaitGroup
	for _, sent := range []string{"a", "b"} {
		calls.Go(func() {
			var got string
			if err := client.Call(t.Context(), "listed", sent, &got); err != nil || got != sent {
				t.Errorf("sent %q, got %q, %v", sent, got, err)
			}
		})
	}
	calls.Wait()
}

func TestClientOutlivesATimeOutAndRetriesDuringStartUp(t *testing.T) {
	client := connect(t, func(p peer) {
		late, next := p.next(), p.next()
		p.answer(late, `"ok":true,"payload":"late"`)
		p.answer(next, starting)
		p.answer(p.next(), `"ok":true,"payload":"`+strings.Repeat("x", 1<<20)+`"`)
	})
	wantError(t, client.Call(briefly(t), "slow", nil, nil), gateway.ErrTimeout, "slow")
	var got string
	if err := client.Call(t.Context(), "listed", nil, &got); err != nil || len(got) != 1<<20 {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestCallEndsWithTheConnection(t *testing.T) {
	client := connect(t, func(p peer) { p.next() })
	wantError(t, client.Call(t.Context(), "listed", nil, nil), gateway.ErrClosed, "still running")

	client = connect(t, func(p peer) { p.next() })
	_ = client.Close()
	wantError(t, client.Call(t.Context(), "listed", nil, nil), gateway.ErrClosed, "ended")
}
