package facts

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/term"
)

type neighborsKey struct{ agent, folder string }

// writers finds the running containers of one engine that can write in a folder, at a cost that
// depends on the folder's depth and on how many are found.
type writers struct {
	all []container.Summary
	// Indexes into all, by the container's agent: those that mount a path, and those that mount something
	// inside it. Paths are the Gateway's, but those of atSource are the engine's.
	at, below, atSource byPath
}

type byPath map[string]map[string][]int

func (x byPath) add(path, agent string, index int) {
	if x[path] == nil {
		x[path] = map[string][]int{}
	}
	x[path][agent] = append(x[path][agent], index)
}

// others appends the containers at a path that are not the agent's.
func (x byPath) others(found []int, path, agent string) []int {
	for owner, indexes := range x[path] {
		if owner != agent {
			found = append(found, indexes...)
		}
	}
	return found
}

func (c *Containers) indexWriters(all []container.Summary) writers {
	w := writers{all, byPath{}, byPath{}, byPath{}}
	for i, summary := range all {
		owner := summary.Agent(c.inst.Config.UnassignedAgent)
		for _, mount := range summary.Mounts {
			if !summary.Running || !mount.Writable {
				continue
			}
			path := c.sourceOf(mount)
			w.at.add(path, owner, i)
			w.atSource.add(filepath.ToSlash(mount.Source), owner, i)
			for above := range upwards(path) {
				w.below.add(above, owner, i)
			}
		}
	}
	return w
}

// neighborFacts picks the running containers, other than the agent's, that can write in the folder.
func (c *Containers) neighborFacts(
	ctx context.Context, own *container.Engine, agent, folder string,
) (neighbors []input.Neighbor) {
	onEngine := c.paths.PathMap.ToEngine(folder)
	for _, engine := range c.engines.with(own) {
		w := c.writers.get(engine, func() writers {
			all, _ := engine.List(ctx) // another agent's engine may be down; that is no fault of this card's
			return c.indexWriters(all)
		})
		found := w.below.others(nil, folder, agent)
		for above := range upwards(folder) {
			found = w.at.others(found, above, agent)
		}
		for above := range upwards(onEngine) {
			found = w.atSource.others(found, above, agent)
		}
		slices.Sort(found)
		for _, i := range slices.Compact(found) {
			other := w.all[i]
			neighbors = append(neighbors, input.Neighbor{
				Name: other.Name, Agent: other.Agent(c.inst.Config.UnassignedAgent),
				SharedBy: strings.Join(c.SharedBy(engine, other.Name), ", "),
				Gateway:  c.IsGateway(other), Path: c.writablePath(other, folder, onEngine),
			})
		}
	}
	return neighbors
}

// writablePath is the source of the container's first writable mount that is, contains or lies inside the folder.
func (c *Containers) writablePath(summary container.Summary, folder, onEngine string) string {
	within := hostpath.ContainsSlashed
	for _, mount := range summary.Mounts {
		switch path, source := c.sourceOf(mount), filepath.ToSlash(mount.Source); {
		case !mount.Writable:
		case within(source, onEngine) && !within(path, folder):
			return source // a folder above a mapped one has no name in the Gateway's container
		case within(path, folder) || within(folder, path):
			return path
		}
	}
	return folder
}

// sourceOf is empty for a source that the Gateway has no name for.
func (c *Containers) sourceOf(mount container.Mount) string {
	if c.paths.PathMap.Hides(mount.Source) {
		return ""
	}
	return c.paths.Canon(c.paths.PathMap.ToGateway(mount.Source))
}

// IsGateway recognizes the container in which remit runs, by the host name that the engine gave it,
// and one that mounts the state directory itself. A sandbox is never the Gateway.
func (c *Containers) IsGateway(summary container.Summary) bool {
	const shortID = 12
	hostname, _ := os.Hostname()
	state := c.paths.Canon(c.inst.State.Dir)
	if summary.Kind != "" || summary.SessionKey != "" {
		return false
	}
	holdsState := func(mount container.Mount) bool { return mount.Writable && c.sourceOf(mount) == state }
	isOwn := len(hostname) >= shortID && strings.HasPrefix(summary.ID, hostname)
	return isOwn || slices.ContainsFunc(summary.Mounts, holdsState)
}

// missingPathMap gives the flags for the mounts by which a running Gateway renames the state directory or a workspace.
func (c *Containers) missingPathMap(all []container.Summary) string {
	if len(c.paths.PathMap.GatewayFolders()) > 0 {
		return ""
	}
	folders := []string{c.paths.Canon(c.inst.State.Dir)}
	for _, agent := range c.inst.Config.Roster {
		folders = append(folders, c.paths.Canon(agent.Workspace))
	}
	var flags []string
	for _, summary := range all {
		if !summary.Running || !c.IsGateway(summary) {
			continue
		}
		for _, mount := range summary.Mounts {
			holds := func(folder string) bool {
				return hostpath.ContainsSlashed(mount.Target, folder) || hostpath.ContainsSlashed(c.sourceOf(mount), folder)
			}
			if mount.Source != mount.Target && slices.ContainsFunc(folders, holds) {
				flags = append(flags, "--path-map "+term.ShellWord(mount.Source+"="+mount.Target))
			}
		}
	}
	return strings.Join(flags, " ")
}
