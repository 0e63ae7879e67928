package demo

import (
	"context"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/image"
	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/sandbox"
)

const imageID = "sha256:example"

// engine answers the Docker API on loopback. It has the sandbox image and one stale container.
type engine struct {
	port   string
	server *http.Server
	stale  atomic.Pointer[container.InspectResponse]
}

func startEngine(ctx context.Context) (*engine, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	e := &engine{port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)}
	e.server = &http.Server{Handler: e.routes(), ReadHeaderTimeout: time.Second}
	go func() { _ = e.server.Serve(listener) }()
	return e, nil
}

func (e *engine) addStaleContainer(ctx context.Context, environ []string) error {
	expected, err := sandbox.Describe(ctx, sandbox.Options{
		Environ: environ, Agent: staleAgent, Session: ident.WorkerSessionKey(staleAgent, "default", staleCard),
	})
	if err == nil {
		e.stale.Store(staleContainer(expected))
	}
	return err
}

// staleContainer is the expected one as it was made when the config still allowed a network.
func staleContainer(expected sandbox.Report) *container.InspectResponse {
	stale := &container.InspectResponse{
		ContainerJSONBase: &container.ContainerJSONBase{
			ID: "example", Name: "/" + expected.ContainerName, Image: imageID, Path: "sleep", Args: []string{"infinity"},
			State: &container.State{Running: true, Status: container.StateRunning},
			HostConfig: &container.HostConfig{
				NetworkMode: "bridge", Init: new(true), ReadonlyRootfs: true, CapDrop: []string{"ALL"},
				SecurityOpt: []string{"no-new-privileges"},
				Tmpfs:       map[string]string{"/run": "", "/tmp": "", "/var/tmp": ""},
			},
		},
		Config: &container.Config{
			Image: expected.Image, User: expected.User, WorkingDir: "/workspace", Cmd: []string{"sleep", "infinity"},
			Env: []string{"LANG=C.UTF-8", "OPENCLAW_CLI=1"},
			Labels: map[string]string{
				"openclaw.sandbox": "1", "openclaw.sessionKey": expected.ScopeKey, "openclaw.configHash": "of-earlier-settings",
			},
		},
	}
	for _, m := range expected.Mounts {
		stale.Mounts = append(stale.Mounts, container.MountPoint{
			Type: "bind", Source: m.Source, Destination: m.Target, RW: m.Writable, Propagation: "rprivate",
		})
	}
	return stale
}

func (e *engine) host() string { return "tcp://127.0.0.1:" + e.port }

func (e *engine) close() { _ = e.server.Close() }

func (e *engine) routes() http.Handler {
	mux := http.NewServeMux()
	answer := func(pattern string, reply func() any) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Api-Version", "1.41")
			w.Header().Set("Content-Type", "application/json")
			_ = json.MarshalWrite(w, reply(), jsonv1.DefaultOptionsV1()) // Docker's types are tagged for encoding/json
		})
	}
	answer("GET /_ping", func() any { return "OK" })
	answer("GET /v1.41/version", func() any { return types.Version{Version: "example"} })
	answer("GET /v1.41/images/", func() any { return image.InspectResponse{ID: imageID} })
	answer("GET /v1.41/containers/example/json", func() any { return e.stale.Load() })
	answer("GET /v1.41/containers/json", func() any {
		all := []container.Summary{}
		if stale := e.stale.Load(); stale != nil {
			listed := container.Summary{
				ID: stale.ID, Names: []string{stale.Name}, State: stale.State.Status, Labels: stale.Config.Labels,
				Mounts: stale.Mounts,
			}
			listed.HostConfig.NetworkMode = string(stale.HostConfig.NetworkMode)
			all = append(all, listed)
		}
		return all
	})
	return mux
}
