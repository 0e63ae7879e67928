package demo

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/image"

	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/sandbox"
)

// engine answers the Docker API on loopback. It has the sandbox image and one stale container.
type engine struct {
	host   string
	server *http.Server
	stale  atomic.Pointer[container.InspectResponse]
}

func startEngine(ctx context.Context, environ []string) (*engine, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	e := &engine{host: "tcp://" + listener.Addr().String()}
	e.server = &http.Server{Handler: e.routes(), ReadHeaderTimeout: time.Second}
	go func() { _ = e.server.Serve(listener) }()

	expected, err := sandbox.Describe(ctx, sandbox.Options{
		Environ: append([]string{"DOCKER_HOST=" + e.host}, environ...),
		Agent:   staleAgent, Session: openclaw.WorkerSessionKey(staleAgent, "default", staleCard),
	})
	if err != nil {
		e.close()
		return nil, err
	}
	e.stale.Store(&container.InspectResponse{
		ContainerJSONBase: &container.ContainerJSONBase{
			ID: "example", Name: "/" + expected.ContainerName, HostConfig: &container.HostConfig{},
			State: &container.State{Running: true, Status: container.StateRunning},
		},
		Config: &container.Config{Image: expected.Image, Labels: map[string]string{
			"openclaw.sandbox": "1", "openclaw.sessionKey": expected.ScopeKey, "openclaw.configHash": "of-earlier-settings",
		}},
	})
	return e, nil
}

func (e *engine) close() { _ = e.server.Close() }

func (e *engine) routes() http.Handler {
	mux := http.NewServeMux()
	answer := func(pattern string, reply func() any) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Api-Version", "1.41")
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(reply())
		})
	}
	answer("GET /_ping", func() any { return "OK" })
	answer("GET /v1.41/images/", func() any { return image.InspectResponse{ID: "sha256:example"} })
	answer("GET /v1.41/containers/example/json", func() any { return e.stale.Load() })
	answer("GET /v1.41/containers/json", func() any {
		all := []container.Summary{}
		if stale := e.stale.Load(); stale != nil {
			all = append(all, container.Summary{ID: stale.ID, Names: []string{stale.Name}, State: stale.State.Status, Labels: stale.Config.Labels})
		}
		return all
	})
	return mux
}
