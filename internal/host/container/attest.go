package container

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/system"

	"github.com/remit/remit/internal/openclaw/config"
)

// Setting is one property of a container. Both values are in a normal form, fit to be shown, and
// equal exactly when the container has the property as OpenClaw would have set it.
type Setting struct {
	Name, Expected, Live string
}

// Differs reports whether the container departs from the config.
func (s Setting) Differs() bool { return s.Expected != s.Live }

const (
	none         = "none"
	imageSetting = "image id"
)

// attestation collects the settings of one container.
type attestation struct {
	expected Expected
	want     config.Docker
	live     *Live
	host     *container.HostConfig
	config   *container.Config
	open     map[string]any // host, as open JSON
	networks map[string]*network.EndpointSettings
	podman   *podmanDetails // nil on any other engine
	gpus     string         // the configured request, on Podman
	image    imageDefaults
	engine   system.Info
	settings []Setting
}

// Attest sets a container from [Engine.Find] beside the one that OpenClaw would create. What
// OpenClaw sets is always listed; the many settings that it leaves alone, only where they differ.
func (e *Engine) Attest(ctx context.Context, expected Expected, live *Live) ([]Setting, error) {
	image, _, err := e.Image(ctx, expected.Image)
	if err != nil {
		return nil, err
	}
	return e.attest(ctx, expected, live, image)
}

// AttestWithOwnImage is [Engine.Attest], but takes the container's word for what its image gave it. No engine can
// change that afterwards, so it serves for a container that has passed before, when its image may be gone.
func (e *Engine) AttestWithOwnImage(ctx context.Context, expected Expected, live *Live) ([]Setting, error) {
	return e.attest(ctx, expected, live, live.ownImage())
}

func (e *Engine) attest(ctx context.Context, expected Expected, live *Live, image Image) ([]Setting, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.describeOnce(ctx); err != nil {
		return nil, err
	}
	a := attestation{
		expected: expected, want: expected.plan.spec.Sandbox.Docker, live: live,
		host: live.details.HostConfig, config: live.details.Config, engine: *e.info,
		open: live.details.open.HostConfig, networks: valueOf(live.details.NetworkSettings).Networks,
		podman: live.details.podman,
	}
	if image.defaults != nil {
		a.image = *image.defaults
	}
	liveImage := live.ImageID
	if liveImage != image.ID {
		if same, err := e.sameContent(ctx, image, live); err != nil {
			return nil, err
		} else if same {
			liveImage = image.ID
		}
	}
	a.add(imageSetting, image.ID, liveImage)
	if a.podman != nil {
		a.respellPodman(e.env)
	}
	a.process()
	a.mounts()
	a.privileges()
	a.network(e.ids)
	a.limits()
	a.rest()
	return a.settings, nil
}

func (a *attestation) add(name, expected, live string) {
	a.settings = append(a.settings, Setting{name, cmp.Or(expected, none), cmp.Or(live, none)})
}

// addIfSet lists a setting that most configs lack only when one side has it.
func (a *attestation) addIfSet(name, expected, live string) {
	if expected != "" || live != "" {
		a.add(name, expected, live)
	}
}

func (a *attestation) addIfDiffers(name, expected, live string) {
	if expected != live {
		a.add(name, expected, live)
	}
}

// setOf writes items whose order and repeats mean nothing.
func setOf(items []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(items))), ", ")
}

// each gives the normal form of every item, and leaves out those for which it is empty.
func each[T any](items []T, normal func(T) string) []string {
	var texts []string
	for _, item := range items {
		if text := normal(item); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
