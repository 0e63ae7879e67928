package hook

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	securejoin "github.com/cyphar/filepath-securejoin"

	"github.com/remit/remit/internal/host/hostpath"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"
)

// hookCall is a tool call, with only the parameters that name something.
type hookCall struct {
	Tool   string            `json:"tool"`
	Params map[string]string `json:"params"`
	Paths  []string          `json:"paths"`
	Texts  []string          `json:"texts"` // the digests of a Workboard tool's texts
}

func (c hookCall) text(name string) string { return strings.TrimSpace(c.Params[name]) }

// hostPaths reads a file tool's paths as OpenClaw does, and takes them out of the sandbox's view.
func (r *run) hostPaths(call hookCall) (paths []string) {
	mounts := map[string]string{}
	if sandbox := r.view.input.Sandbox; sandbox.Mode != "off" && r.view.config != nil {
		mounts[r.view.config.Agent(r.Run.Agent).Sandbox.Docker.Workdir], mounts["/agent"] = r.Run.Workspace, r.Run.Workspace
		for _, bind := range sandbox.Binds {
			mounts[bind.Target] = bind.Resolved
		}
	}
	onHost := func(name string) string {
		for target := name; path.IsAbs(target) && target != "/"; target = path.Dir(target) {
			if source := mounts[target]; source != "" {
				return source + name[len(target):]
			}
		}
		return name
	}
	for _, name := range call.Paths {
		name = strings.TrimPrefix(strings.TrimSpace(name), "@")
		if address, err := url.Parse(name); err == nil && address.Scheme == "file" {
			name = address.Path
		}
		inFolder := r.state
		inFolder.WorkDir = filepath.FromSlash(r.Run.Workspace)
		name = onHost(filepath.ToSlash(inFolder.Resolve(name)))
		// A symlink that was made in the sandbox names its target as the sandbox sees it.
		linked := onHost(filepath.ToSlash(followLinks(name)))
		paths = append(paths, name, linked)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// followLinks follows one that dangles too, since writing it would make its target.
func followLinks(name string) string {
	volume := filepath.VolumeName(name)
	resolved, err := securejoin.SecureJoin(volume+string(filepath.Separator), name[len(volume):])
	if err != nil {
		return name
	}
	return resolved
}

// targets are the cards and sessions, other than the run's own, that a call would give text or work.
func (r *run) targets(ctx context.Context, call hookCall, class string) (targets []policy.CallTarget, err error) {
	switch class {
	case "send":
		agent := cmp.Or(openclaw.SessionAgent(strings.ToLower(call.text("sessionKey"))), call.text("agentId"))
		return []policy.CallTarget{r.session(agent, "all")}, nil
	case "spawn":
		target := r.session(cmp.Or(call.text("agentId"), r.Run.Agent), "all", "non-main")
		if target.Steered = call.text("cwd") != "" || call.text("runtime") == "acp"; call.text("runtime") == "acp" {
			target.Sandboxed, target.Authority = false, policy.StoredAuthority{Kind: "unrestricted", Writable: true}
		}
		return []policy.CallTarget{target}, nil
	case "work":
		// A new card gets its maker's authority, where the release stores any.
		if !r.view.storesAuthority {
			targets = append(targets, r.worker(policy.CallTarget{ID: "(new)", Agent: call.text("agentId"), Authority: storedAuthority(nil)}))
		}
	case "card", "reassign":
	default:
		return nil, nil
	}
	for _, name := range []string{"id", "parentId", "childId"} {
		id := call.text(name)
		if id == "" || id == r.Run.CardID && class != "reassign" {
			continue
		}
		card, err := cardByID(ctx, r.state, id)
		if err != nil {
			return nil, err
		}
		target := policy.CallTarget{ID: id, Agent: cmp.Or(call.text("agentId"), card.agent), Authority: storedAuthority(card.order.Access)}
		if !r.view.storesAuthority {
			target.Authority = storedAuthority(nil)
		}
		for i, root := range target.Authority.Roots {
			target.Authority.Roots[i] = filepath.ToSlash(hostpath.Canon(root))
		}
		if card.status != "deleted" {
			targets = append(targets, r.worker(target))
		}
	}
	return targets, nil
}

func (r *run) worker(card policy.CallTarget) policy.CallTarget {
	if card.Kind = "card"; r.view.config != nil {
		session := r.session(cmp.Or(card.Agent, r.view.config.UnassignedAgent), "all", "non-main")
		card.Agent, card.Sandboxed = session.Agent, session.Sandboxed
	}
	return card
}

// session describes one of an agent's sessions, which is sandboxed under these modes.
func (r *run) session(agentID string, modes ...string) policy.CallTarget {
	target := policy.CallTarget{Kind: "session", ID: "of an unknown agent", Authority: policy.StoredAuthority{Kind: "unrestricted", Writable: true}}
	if agentID == "" || r.view.config == nil {
		return target
	}
	agent := r.view.config.Agent(agentID)
	if target.ID, target.Agent, target.Sandboxed = "of agent "+agent.ID, agent.ID, slices.Contains(modes, agent.Sandbox.Mode); target.Sandboxed {
		roots := []string{filepath.ToSlash(hostpath.Canon(agent.Workspace))}
		target.Authority = policy.StoredAuthority{Kind: "restricted", Roots: roots, Writable: agent.Sandbox.WorkspaceAccess == "rw"}
	}
	return target
}
