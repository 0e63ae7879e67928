package container

import (
	"errors"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/container"
)

// Live is a container as the engine reported it.
type Live struct {
	ID      string
	Name    string
	Running bool   // also when paused
	Status  string // the engine's word, such as "running" or "exited"
	// OpenClaw's labels; empty when absent. SessionKey holds the scope key.
	ConfigHash, SessionKey, Epoch string

	Image   string // as named at creation
	ImageID string
	User    string
	Mounts  []Mount // binds and volumes, by target
}

func newLive(reply container.InspectResponse) (*Live, error) {
	if reply.ContainerJSONBase == nil || reply.State == nil || reply.Config == nil {
		return nil, errors.New("its description of a container is incomplete")
	}
	labels := reply.Config.Labels
	live := &Live{
		ID:         reply.ID,
		Name:       strings.TrimPrefix(reply.Name, "/"),
		Running:    reply.State.Running,
		Status:     reply.State.Status,
		ConfigHash: strings.TrimSpace(labels["openclaw.configHash"]),
		SessionKey: labels["openclaw.sessionKey"],
		Epoch:      labels["openclaw.createArgsEpoch"],
		Image:      reply.Config.Image,
		ImageID:    reply.Image,
		User:       reply.Config.User,
	}
	for _, mount := range reply.Mounts {
		if mount.Source != "" {
			live.Mounts = append(live.Mounts, Mount{Source: mount.Source, Target: mount.Destination, Writable: mount.RW})
		}
	}
	slices.SortFunc(live.Mounts, func(a, b Mount) int { return strings.Compare(a.Target, b.Target) })
	return live, nil
}
