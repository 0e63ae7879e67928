package container

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/cli/cli/context/docker"
	"github.com/docker/docker/api/types/system"
	"github.com/docker/docker/client"
)

const engineTimeout = 5 * time.Second

// ErrAbsent is what [Engine.Top] gives for a container that does not exist.
var ErrAbsent = errors.New("there is no such container")

// Engine is one look at an engine: it asks each question once and keeps the answer, so
// make a new one for each run. After a failure it asks nothing more, so that a silent engine
// costs one time-out. It is safe for concurrent use, and calls only:
//
//	HEAD /_ping (GET if that fails)
//	GET  /v{version}/containers/json?all=1
//	GET  /v{version}/containers/{id}/json
//	GET  /v{version}/images/{reference}/json
//	GET  /v{version}/info
//	GET  /v{version}/networks/{name}, only from [Engine.Rejects]
//	POST /v{version}/containers/{id}/kill, only from [Engine.Kill]
//	GET  /v{version}/containers/{name}/top, only from [Engine.Top]
//	GET  /v4.0.0/libpod/_ping and /v4.0.0/libpod/containers/{id}/json, of Podman
type Engine struct {
	backend  string
	env      map[string]string // the Gateway's
	endpoint docker.Endpoint
	timeout  time.Duration

	mu        sync.Mutex
	client    *client.Client
	failure   error
	ids       map[string]string // by name; nil until listed
	listed    []Summary
	info      *system.Info
	live      map[string]*Live
	images    map[string]Image
	manifests map[string][]string // by image id
}

func newEngine(backend string, env map[string]string) *Engine {
	return &Engine{
		backend:   backend,
		env:       env,
		timeout:   engineTimeout,
		manifests: map[string][]string{},
		live:      map[string]*Live{},
		images:    map[string]Image{},
	}
}

// Close ends the connections.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.client != nil {
		_ = e.client.Close()
	}
}

// Backend is Docker or Podman, which is also the name of the engine's command.
func (e *Engine) Backend() string { return e.backend }

// Find gives the container of exactly that name, running or not, or nil if there is none.
func (e *Engine) Find(ctx context.Context, name string) (*Live, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ids == nil {
		if err := e.ask(ctx, e.list); err != nil {
			return nil, err
		}
	}
	id, listed := e.ids[name]
	live, known := e.live[name]
	if known || !listed {
		return live, nil
	}
	err := e.ask(ctx, func(ctx context.Context) error {
		reply, raw, err := e.client.ContainerInspectWithRaw(ctx, id, false)
		switch {
		case errdefs.IsNotFound(err): // removed since it was listed
			return nil
		case err != nil:
			return err
		}
		live, err = newLive(reply, raw)
		if err != nil {
			return err
		}
		return e.addPodmanDetails(ctx, live)
	})
	if err != nil {
		return nil, err
	}
	e.live[name] = live
	return live, nil
}

// Kill ends every process in the container of that name. OpenClaw starts it again when it needs it.
func (e *Engine) Kill(ctx context.Context, name string) error {
	live, err := e.Find(ctx, name)
	if live == nil || !live.Running {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.ask(ctx, func(ctx context.Context) error { return e.client.ContainerKill(ctx, live.ID, "KILL") })
}

// Top lists the processes of the container of that name, with those columns of ps. One that has stopped has none.
// It is asked anew each time.
func (e *Engine) Top(ctx context.Context, name, columns string) (rows [][]string, err error) {
	args := []string{"-o", columns}
	if e.backend == Podman { // with an option it would run ps, which the image may lack
		args = []string{columns}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	absent := false
	err = e.ask(ctx, func(ctx context.Context) error {
		top, err := e.client.ContainerTop(ctx, name, args)
		rows, absent = top.Processes, errdefs.IsNotFound(err)
		if err == nil || absent {
			return nil
		}
		// Each engine has its own status for a container that has stopped.
		reply, unknown := e.client.ContainerInspect(ctx, name)
		if unknown == nil && reply.ContainerJSONBase != nil && reply.State != nil && !reply.State.Running {
			return nil
		}
		return err
	})
	if absent {
		return nil, ErrAbsent
	}
	return rows, err
}

// ask runs one question under the time-out. The caller holds the lock.
func (e *Engine) ask(ctx context.Context, question func(context.Context) error) error {
	if e.failure != nil {
		return e.failure
	}
	timed, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	err := e.dial()
	if err == nil {
		err = question(timed)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		err = ctx.Err()
	case timed.Err() != nil:
		err = fmt.Errorf("no reply in %s", e.timeout)
	case client.IsErrConnectionFailed(err) && strings.HasPrefix(err.Error(), "Cannot connect"):
		// The client's own sentence only repeats the address.
		err = errors.New("nothing accepts a connection there")
	}
	name, hint := "Docker", ""
	if e.backend == Podman {
		name, hint = "Podman", podmanHint(e.Endpoint())
	}
	e.failure = fmt.Errorf("the %s engine at %s did not answer: %w%s", name, e.Endpoint(), err, hint)
	return e.failure
}
