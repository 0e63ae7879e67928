package container

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/lenient"
)

const maxPodmanReply = 16 << 20

// podmanDetails is what Podman's own API tells of a container, and its Docker-compatible one does not.
type podmanDetails struct {
	OCIRuntime, Pod, Rootfs string
	BoundingCaps            []string
	Config                  struct {
		CreateCommand []string // may hold secrets
		Secrets       []struct{ Name string }
	}
	HostConfig struct {
		Cgroups    string
		CgroupConf map[string]string
		IDMappings struct{ UIDMap, GIDMap []string }
	}
}

// askPodman calls Podman's own API, on the same socket. Any other engine has no such route.
func (e *Engine) askPodman(ctx context.Context, route string) (reply []byte, found bool, err error) {
	base := "http://podman"
	if address, isTCP := strings.CutPrefix(e.endpoint.Host, "tcp://"); isTCP && e.endpoint.TLSData != nil {
		base = "https://" + address
	} else if isTCP {
		base = "http://" + address
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base+"/v4.0.0/libpod/"+route, nil)
	if err != nil {
		return nil, false, err
	}
	response, err := e.client.HTTPClient().Do(request)
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = response.Body.Close() }()
	switch status := response.StatusCode; {
	case status >= http.StatusInternalServerError:
		return nil, false, fmt.Errorf("its reply was %s", response.Status)
	case status != http.StatusOK:
		return nil, false, nil
	}
	reply, err = io.ReadAll(io.LimitReader(response.Body, maxPodmanReply))
	return reply, true, err
}

func (e *Engine) confirmPodman(ctx context.Context) error {
	_, found, err := e.askPodman(ctx, "_ping")
	if err == nil && !found {
		return errors.New("the engine there is not Podman")
	}
	return err
}

// addPodmanDetails serves Docker's backend too, since DOCKER_HOST may lead to Podman.
func (e *Engine) addPodmanDetails(ctx context.Context, live *Live) error {
	// Podman gives every container this runtime, whichever it really has.
	if live.details.HostConfig.Runtime != "oci" {
		return nil
	}
	reply, found, err := e.askPodman(ctx, "containers/"+live.ID+"/json")
	if err != nil || !found {
		return err
	}
	if json.Unmarshal(reply, &live.details.podman, lenient.JSON) != nil || live.details.podman == nil {
		return errors.New("its description of a container is incomplete")
	}
	if len(live.details.podman.BoundingCaps) == 0 {
		live.CapDrop = []string{"ALL"}
	}
	return nil
}

// Targets lists the paths in the container over which the config mounts something.
func (e Expected) Targets() []string {
	docker := e.plan.spec.Sandbox.Docker
	return slices.Concat([]string{path.Clean(docker.Workdir)},
		each(e.plan.binds, func(b bind) string { return b.Target }), each(e.tmpfs(), tmpfsTarget))
}
