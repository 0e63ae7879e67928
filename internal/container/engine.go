package container

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/containerd/errdefs"
	"github.com/distribution/reference"
	"github.com/docker/cli/cli/context/docker"
	"github.com/docker/docker/api/types/system"
	"github.com/docker/docker/client"
)

const engineTimeout = 5 * time.Second

// Engine is one look at a Docker engine: it asks each question once and keeps the answer, so
// make a new one for each run. After a failure it asks nothing more, so that a silent engine
// costs one time-out. It is safe for concurrent use, and calls only:
//
//	HEAD /_ping (GET if that fails)
//	GET  /v{version}/containers/json?all=1
//	GET  /v{version}/containers/{id}/json
//	GET  /v{version}/images/{reference}/json
//	GET  /v{version}/info
type Engine struct {
	endpoint docker.Endpoint
	timeout  time.Duration

	mu      sync.Mutex
	client  *client.Client
	failure error
	ids     map[string]string // by name; nil until listed
	listed  []Summary
	info    *system.Info
	live    map[string]*Live
	images  map[string]Image
}

// Image is an image that the engine has.
type Image struct {
	ID string

	defaults *imageDefaults
}

func newEngine() *Engine {
	return &Engine{
		timeout: engineTimeout,
		live:    map[string]*Live{},
		images:  map[string]Image{},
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

// Image looks an image up, and never pulls it. A malformed reference names no image.
func (e *Engine) Image(ctx context.Context, ref string) (img Image, found bool, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	img, known := e.images[ref]
	if known {
		return img, img.ID != "", nil
	}
	if _, malformed := reference.ParseAnyReference(ref); malformed == nil {
		err = e.ask(ctx, func(ctx context.Context) error {
			reply, err := e.client.ImageInspect(ctx, ref)
			if errdefs.IsNotFound(err) {
				return nil
			}
			img = newImage(reply)
			return err
		})
	}
	if err != nil {
		return Image{}, false, err
	}
	e.images[ref] = img
	return img, img.ID != "", nil
}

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
		return err
	})
	if err != nil {
		return nil, err
	}
	e.live[name] = live
	return live, nil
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
	e.failure = fmt.Errorf("the Docker engine at %s did not answer: %w", e.Endpoint(), err)
	return e.failure
}
