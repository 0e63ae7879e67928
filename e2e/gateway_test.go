//go:build e2e

package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/gateway"
	"github.com/remit/remit/internal/openclaw/statedir"
	"github.com/remit/remit/internal/testenv/livegateway"
)

// testClient wants an empty board.
func testClient(t *testing.T, g *livegateway.Gateway) {
	t.Run("finds the Gateway and gets only the scopes asked for", func(t *testing.T) {
		client, err := dialAsConfigured(t, g)
		check(t, err)
		defer client.Close()
		if strings.Join(client.Scopes, ",") != gateway.Read || client.Version != livegateway.Version ||
			!client.Has("workboard.cards.start") {
			t.Errorf("scopes %q, version %q, methods %q", client.Scopes, client.Version, client.Methods)
		}
	})

	t.Run("tells refused calls apart", func(t *testing.T) {
		for _, c := range []struct {
			scope, method string
			want          error
		}{
			{gateway.Read, "workboard.cards.start", gateway.ErrScope},
			{gateway.Write, "config.set", gateway.ErrScope},
			{gateway.Read, "no.such.method", gateway.ErrUnknownMethod},
			{gateway.Admin, "no.such.method", gateway.ErrUnknownMethod},
			{gateway.Write, "workboard.cards.start", gateway.ErrRefused},
		} {
			err := g.Dial(t, c.scope).Call(t.Context(), c.method, livegateway.Object{"id": "no-such-card"}, nil)
			if !errors.Is(err, c.want) {
				t.Errorf("%s as %s: %v, want %v", c.method, c.scope, err, c.want)
			}
		}
	})

	t.Run("reports a wrong or missing credential", func(t *testing.T) {
		for _, endpoint := range []gateway.Endpoint{{Token: "not-the-token"}, {Password: "not-the-token"}, {}} {
			endpoint.Port = g.Port
			_, err := gateway.Dial(t.Context(), endpoint, gateway.Read)
			if !errors.Is(err, gateway.ErrAuth) || strings.Contains(err.Error(), "not-the-token") {
				t.Errorf("got %v, want %v without the credential", err, gateway.ErrAuth)
			}
		}
	})

	t.Run("aborts a worker whose model hangs", func(t *testing.T) {
		id := g.CreateCard(t, gateway.Write, livegateway.Worker, nil)
		defer g.Model.Hang(id)()
		if outcome := g.Dispatch(t, gateway.Write); len(outcome.Started) != 1 {
			t.Fatalf("dispatch: %+v", outcome)
		}
		livegateway.Await(t, "the worker's request", func() bool { return g.Model.Requests(id) > 0 })
		g.Call(t, gateway.Admin, "sessions.abort", livegateway.Object{"key": g.Card(t, id).SessionKey}, nil)
		livegateway.Await(t, "the end of that request", func() bool { return g.Model.Aborted(id) > 0 })
	})
}

// testClientAcrossRestarts wants a client from before a stop, and leaves the Gateway with other credentials.
func testClientAcrossRestarts(t *testing.T, g *livegateway.Gateway, client *gateway.Client) {
	t.Run("notices that the Gateway has stopped", func(t *testing.T) {
		if err := client.Call(t.Context(), "health", nil, nil); !errors.Is(err, gateway.ErrClosed) {
			t.Errorf("call: %v, want %v", err, gateway.ErrClosed)
		}
	})

	g.Kill(t) // a stop would wait for any task that it has loaded and that remit has ended since
	t.Run("a Gateway that will not start is reported with its log", func(t *testing.T) {
		g.Set(t, "gateway.noSuchKey", true)
		defer g.Set(t, "gateway.noSuchKey", nil)
		if err := g.TryStart(t); err == nil || !strings.Contains(err.Error(), "noSuchKey") {
			t.Errorf("got %v, want an error that names the key", err)
		}
	})

	t.Run("connects over TLS with a password from a file", func(t *testing.T) {
		g.Stop(t)
		file := filepath.Join(g.State, "password")
		check(t, os.WriteFile(file, []byte(g.Token+"\n"), 0o600))
		g.Set(t, "secrets.providers.kept", livegateway.Object{"source": "file", "path": file, "mode": "singleValue"})
		g.Set(t, "gateway.auth", livegateway.Object{
			"password": livegateway.Object{"source": "file", "provider": "kept", "id": "value"},
		})
		g.Set(t, "gateway.tls.enabled", true)
		g.Launch(t)
		livegateway.Await(t, "a connection", func() bool {
			client, err := dialAsConfigured(t, g)
			if errors.Is(err, gateway.ErrNotRunning) || errors.Is(err, gateway.ErrClosed) ||
				errors.Is(err, gateway.ErrStarting) || errors.Is(err, gateway.ErrTimeout) {
				return false
			}
			check(t, err)
			defer client.Close()
			check(t, client.Call(t.Context(), "workboard.cards.list", nil, nil))
			return true
		})
	})
}

func dialAsConfigured(t *testing.T, g *livegateway.Gateway) (*gateway.Client, error) {
	t.Helper()
	inst, err := openclaw.Open(t.Context(), statedir.Location{Environ: g.Environ(t), WorkDir: g.Home}, "")
	check(t, err)
	defer inst.Close()
	return gateway.DialLocal(t.Context(), inst, gateway.Read)
}
