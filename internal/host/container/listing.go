package container

import (
	"cmp"
	"context"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/docker/docker/api/types/container"

	"github.com/remit/remit/internal/openclaw/ident"
)

// Summary is what the one listing tells about a container. [Engine.Find] tells the rest.
type Summary struct {
	ID      string
	Name    string
	Running bool   // also when paused or restarting
	Status  string // the engine's word, such as "running" or "exited"
	Labels  map[string]string
	Image   string // as named at creation
	ImageID string
	Network string
	Mounts  []Mount // binds and volumes, by target, with the engine's paths

	// From OpenClaw's labels; empty when absent. SessionKey holds the scope key.
	ConfigHash, SessionKey, Epoch string
	// Kind is "sandbox" or "browser" for a container of OpenClaw's, and empty for any other.
	Kind string
}

// List gives every container on the engine, running or not, by name. The slice is shared.
func (e *Engine) List(ctx context.Context) ([]Summary, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.ids == nil {
		if err := e.ask(ctx, e.list); err != nil {
			return nil, err
		}
	}
	return e.listed, nil
}

func (e *Engine) list(ctx context.Context) error {
	all, err := e.client.ContainerList(ctx, container.ListOptions{All: true})
	if err == nil && e.backend == Podman {
		err = e.confirmPodman(ctx)
	}
	if err != nil {
		return err
	}
	e.ids = make(map[string]string, len(all))
	for _, entry := range all {
		networks := slices.Collect(maps.Keys(valueOf(entry.NetworkSettings).Networks))
		summary := Summary{
			ID: entry.ID, Name: entry.ID, Status: entry.State, Image: entry.Image, ImageID: entry.ImageID,
			Network: cmp.Or(entry.HostConfig.NetworkMode, setOf(networks)), // Podman gives no mode
			Running: entry.State == container.StateRunning || entry.State == container.StatePaused ||
				entry.State == container.StateRestarting || entry.State == "stopping",
		}
		for _, name := range entry.Names {
			// A name with a further slash is the alias of a link.
			name = strings.TrimPrefix(name, "/")
			if !strings.Contains(name, "/") {
				summary.Name, e.ids[name] = name, entry.ID
			}
		}
		summary.read(entry.Labels, entry.Mounts)
		e.listed = append(e.listed, summary)
	}
	slices.SortFunc(e.listed, func(a, b Summary) int { return strings.Compare(a.Name, b.Name) })
	return nil
}

func (s *Summary) read(labels map[string]string, mounts []container.MountPoint) {
	s.Labels, s.ConfigHash = labels, strings.TrimSpace(labels["openclaw.configHash"])
	s.SessionKey, s.Epoch = labels["openclaw.sessionKey"], labels["openclaw.createArgsEpoch"]
	switch {
	case labels["openclaw.sandboxBrowser"] == "1":
		s.Kind = "browser"
	case labels["openclaw.sandbox"] == "1":
		s.Kind = "sandbox"
	}
	for _, mount := range mounts {
		if mount.Source != "" {
			s.Mounts = append(s.Mounts, Mount{Source: hostSource(mount.Source), Target: mount.Destination, Writable: mount.RW})
		}
	}
	slices.SortFunc(s.Mounts, func(a, b Mount) int { return strings.Compare(a.Target, b.Target) })
}

// hostSource undoes the prefix under which Docker Desktop's virtual machine sees the host's files.
// A path that exists here as it is written is taken at its word.
func hostSource(source string) string {
	for _, prefix := range []string{"/host_mnt/", "/run/desktop/mnt/host/"} {
		rest, found := strings.CutPrefix(source, prefix)
		if !found {
			continue
		}
		if _, err := os.Lstat(source); !os.IsNotExist(err) {
			break
		}
		source = "/" + rest
		if drive, below, _ := strings.Cut(rest, "/"); len(drive) == 1 {
			source = drive + ":/" + below
		}
	}
	source, _ = cleanSource(source)
	return source
}

const workerPrefix = "subagent:workboard-"

var trailingUUID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)
})

// Agent is the agent that the session label names, or empty. The key of an unassigned card names
// none, so the caller says who works on those.
func (s Summary) Agent(unassigned string) string {
	key := strings.ToLower(s.SessionKey)
	if rest, found := strings.CutPrefix(key, "agent:"); found {
		if id, _, _ := strings.Cut(rest, ":"); id != "" {
			return ident.NormalizeAgentID(id)
		}
	}
	if strings.HasPrefix(key, workerPrefix) {
		return unassigned
	}
	return ""
}

// Session is the label without the hash of the workspace that newer releases append.
func (s Summary) Session() string {
	session, _, _ := strings.Cut(s.SessionKey, ":workspace:")
	return session
}

// Card is the id of the card that the session label names, or empty. A dash parts board and card
// and may stand in both, so an id that is no UUID is taken to start at the first one.
func (s Summary) Card() string {
	_, rest, found := strings.Cut(":"+s.SessionKey, ":"+workerPrefix)
	if !found {
		return ""
	}
	rest, _, _ = strings.Cut(rest, ":")
	if id := trailingUUID().FindString(rest); id != "" {
		return id
	}
	_, id, _ := strings.Cut(rest, "-")
	return id
}
