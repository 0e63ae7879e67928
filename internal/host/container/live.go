package container

import (
	"errors"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/go-json-experiment/json"

	"github.com/remit/remit/internal/lenient"
)

// Live is a container as the engine described it.
type Live struct {
	Summary
	User            string
	ReadOnlyRoot    bool
	Privileged      bool
	CapAdd, CapDrop []string // sorted, in upper case, without CAP_

	// Behind a pointer, so that printing a Live shows no environment value.
	details *details
}

type details struct {
	container.InspectResponse
	// The same as open JSON, which keeps the fields of an engine that is newer than the client.
	open   struct{ HostConfig, Config map[string]any }
	podman *podmanDetails // nil on any other engine
}

func newLive(reply container.InspectResponse, raw []byte) (*Live, error) {
	d := &details{InspectResponse: reply}
	if reply.ContainerJSONBase == nil || reply.State == nil || reply.Config == nil || reply.HostConfig == nil ||
		json.Unmarshal(raw, &d.open, lenient.JSON) != nil {
		return nil, errors.New("its description of a container is incomplete")
	}
	host := reply.HostConfig
	live := &Live{
		Summary: Summary{
			ID: reply.ID, Name: strings.TrimPrefix(reply.Name, "/"), Running: reply.State.Running, Status: reply.State.Status,
			Image: reply.Config.Image, ImageID: reply.Image, Network: string(host.NetworkMode),
		},
		User: reply.Config.User, ReadOnlyRoot: host.ReadonlyRootfs, Privileged: host.Privileged,
		CapAdd: capabilities(host.CapAdd), CapDrop: capabilities(host.CapDrop), details: d,
	}
	live.read(reply.Config.Labels, reply.Mounts)
	return live, nil
}
