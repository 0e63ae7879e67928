package facts

import (
	"slices"
	"strings"

	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
)

// engines are the container engines that the Gateway would use.
type engines struct {
	docker, podman *container.Engine
	used           []*container.Engine // by some agent
}

func connect(inst *openclaw.Installation) engines {
	env := inst.Env()
	e := engines{docker: container.Connect(env), podman: container.ConnectPodman(env)}
	for _, backend := range container.Backends(inst) {
		e.used = append(e.used, e.of(backend))
	}
	return e
}

func (e *engines) of(backend string) *container.Engine {
	if backend == container.Podman {
		return e.podman
	}
	return e.docker
}

// with lists the engines in use, and one more if it is not among them.
func (e *engines) with(engine *container.Engine) []*container.Engine {
	if slices.Contains(e.used, engine) {
		return e.used
	}
	return append(slices.Clip(e.used), engine)
}

func (e *engines) close() {
	e.docker.Close()
	e.podman.Close()
}

// sockets lists the files through which the engines are reached.
func (e *engines) sockets() (files []string) {
	for _, engine := range e.with(e.docker) {
		if socket, ok := strings.CutPrefix(engine.Endpoint(), "unix://"); ok {
			files = append(files, socket)
		}
	}
	return files
}

// unaskedEngine holds what is known without asking.
func unaskedEngine(inst *openclaw.Installation) input.Engine {
	return input.Engine{State: "unasked", NoPodman: !container.Supported(inst.Release, container.Podman)}
}

// Engines are those that some agent uses.
func (c *Containers) Engines() []*container.Engine { return c.engines.used }

// Engine is the one that serves a sandbox back end.
func (c *Containers) Engine(backend string) *container.Engine { return c.engines.of(backend) }

// Sockets are the files through which those engines, and Docker, are reached.
func (c *Containers) Sockets() []string { return c.engines.sockets() }

// SharedBy lists the agents that the config sends to a container of scope "shared".
func (c *Containers) SharedBy(engine *container.Engine, name string) []string {
	if c.sharers == nil {
		c.sharers = container.FindSharers(c.inst)
	}
	return c.sharers.Of(engine.Backend(), name)
}
