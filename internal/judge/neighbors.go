package judge

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/container"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/policy"
)

type neighborsKey struct{ agent, folder string }

// neighborFacts picks the running containers, other than the agent's, that can write in the folder.
func (j *Judge) neighborFacts(all []container.Summary, agent, folder string) []policy.Neighbor {
	within := hostpath.ContainsSlashed
	onEngine := j.pathMap.ToEngine(folder)
	var neighbors []policy.Neighbor
	for _, other := range all {
		owner := other.Agent(j.inst.Config.UnassignedAgent)
		if !other.Running || owner == agent {
			continue
		}
		for _, mount := range other.Mounts {
			path := j.sourceOf(mount)
			// A folder above a mapped one has no name in the Gateway's container.
			if source := filepath.ToSlash(mount.Source); within(source, onEngine) && !within(path, folder) {
				path = source
			} else if !within(path, folder) && !within(folder, path) {
				continue
			}
			if mount.Writable {
				neighbors = append(neighbors, policy.Neighbor{Name: other.Name, Agent: owner, Gateway: j.IsGateway(other), Path: path})
				break
			}
		}
	}
	return neighbors
}

// sourceOf is empty for a source that the Gateway has no name for.
func (j *Judge) sourceOf(mount container.Mount) string {
	if j.pathMap.Hides(mount.Source) {
		return ""
	}
	return j.Canon(j.pathMap.ToGateway(mount.Source))
}

// IsGateway recognizes the container in which remit runs, by the host name that the engine gave it,
// and one that mounts the state directory itself. A sandbox is never the Gateway.
func (j *Judge) IsGateway(c container.Summary) bool {
	const shortID = 12
	hostname, _ := os.Hostname()
	state := j.Canon(j.inst.State.Dir)
	return c.Kind == "" && c.SessionKey == "" && (len(hostname) >= shortID && strings.HasPrefix(c.ID, hostname) ||
		slices.ContainsFunc(c.Mounts, func(m container.Mount) bool { return m.Writable && j.sourceOf(m) == state }))
}
