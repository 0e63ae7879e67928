package container

import (
	"context"
	"slices"

	"github.com/docker/docker/api/types/system"
	"github.com/docker/docker/client"
)

// Version is the engine's release. It is empty behind a proxy that withholds it.
func (e *Engine) Version(ctx context.Context) (string, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.describeOnce(ctx); err != nil {
		return "", err
	}
	return e.info.ServerVersion, nil
}

// Rootless reports whether the engine runs as an ordinary user.
func (e *Engine) Rootless(ctx context.Context) (bool, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	err := e.describeOnce(ctx)
	return err == nil && isRootless(*e.info), err
}

func isRootless(info system.Info) bool { return slices.Contains(info.SecurityOptions, "name=rootless") }

// describeOnce fills in e.info. The caller holds the lock.
func (e *Engine) describeOnce(ctx context.Context) error {
	if e.info != nil {
		return nil
	}
	return e.ask(ctx, e.describe)
}

// describe learns the engine's defaults. Proxies of the socket often withhold them, and then those
// of a stock engine are assumed.
func (e *Engine) describe(ctx context.Context) error {
	info, err := e.client.Info(ctx)
	if err != nil {
		if ctx.Err() != nil || client.IsErrConnectionFailed(err) {
			return err
		}
		info = system.Info{DefaultRuntime: "runc", MemoryLimit: true, SwapLimit: true, PidsLimit: true}
	}
	e.info = &info
	return nil
}
