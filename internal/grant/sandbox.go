package grant

import (
	"cmp"
	"context"
	"strings"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/ident"
	"github.com/remit/remit/policy"
)

// Sandbox is what a command of a session would find on the back end remit at this moment.
type Sandbox struct {
	AgentID    string `json:"agentId"`
	SessionKey string `json:"sessionKey"`
	Backend    string `json:"backend"`
	HeldBy     string `json:"heldBy"`
	// Problem says why no sandbox may be made.
	Problem string `json:"problem,omitempty"`
	// Mounts and Hidden are in the order of their paths. Of all that cover a file, the longest decides.
	Mounts  []Mount  `json:"mounts"`
	Hidden  []Mount  `json:"hidden"`
	Network bool     `json:"network"`
	Notes   []string `json:"notes"`
}

// Mount is a path in a [Sandbox].
type Mount struct {
	// Source is empty for what is hidden, and for a folder of the session's own.
	Source   string `json:"source"`
	Target   string `json:"target"`
	Writable bool   `json:"writable"`
	// Kind says what gives or hides it, as [input.Mount.Kind] does.
	Kind string `json:"kind"`
}

// SandboxOf changes nothing, and gives nil unless the agent is on the back end remit. With no key, the session is
// the agent's main one. The version is as [openclaw.Open] takes it.
func SandboxOf(ctx context.Context, where Where, version, agentID, key string) (*Sandbox, error) {
	inst, err := openclaw.Open(ctx, where.Location, version)
	if err != nil {
		return nil, err
	}
	defer inst.Close()
	if inst.ConfigErr != nil {
		return nil, inst.ConfigErr
	}
	agent := inst.Config.Agent(agentID)
	if ident.Blank(agentID) || !agent.OnKernel() {
		return nil, nil
	}
	key = cmp.Or(strings.TrimSpace(key), ident.StoredSessionKey(agent.ID, "main"))
	walls, err := wallsOf(ctx, inst, where.PathMap, agent, key)
	if err != nil {
		return nil, err
	}
	sandbox := &Sandbox{
		AgentID: agent.ID, SessionKey: key, Backend: input.OwnBackend, HeldBy: Kernel, Problem: walls.Problem,
		Mounts: []Mount{}, Hidden: []Mount{}, Network: walls.Network, Notes: append([]string{}, inst.Notes...),
	}
	if agent.Sandbox.Mode == "non-main" {
		sandbox.Notes = append(sandbox.Notes, "the main session of agent "+agent.ID+" runs outside the sandbox")
	}
	for _, wall := range walls.Mounts {
		sandbox.add(wall)
	}
	return sandbox, nil
}

func (s *Sandbox) add(wall input.Mount) {
	mount := Mount{Target: wall.Path, Writable: wall.Access == input.MountWrite, Kind: wall.Kind}
	if wall.Access == input.MountHidden {
		s.Hidden = append(s.Hidden, mount)
		return
	}
	if wall.Kind != input.MountPrivate {
		mount.Source = wall.Source
	}
	s.Mounts = append(s.Mounts, mount)
}

func wallsOf(
	ctx context.Context, inst *openclaw.Installation, pathMap []string, agent config.Agent, key string,
) (input.Walls, error) {
	stored, err := inst.Session(ctx, agent.ID, key)
	if err != nil {
		return input.Walls{}, err
	}
	look, err := facts.NewLook(inst, facts.Options{PathMap: pathMap})
	if err != nil {
		return input.Walls{}, err
	}
	defer look.Close()
	kind := "chat"
	if strings.Contains(":"+key, ":subagent:") {
		kind = "worker"
	}
	// The session's own folders are made with its first command, so each stands for itself here.
	own := input.SessionFolders{
		Work: look.Canon(agent.Workspace), WorkSpelling: agent.Workspace, Tmp: "/tmp", Home: input.SandboxHome,
	}
	access := look.SessionWith(agent, kind, key, stored, input.AccessCard{})
	return policy.Ask[input.Walls](ctx, "access.walls", look.Walls(access, own))
}
