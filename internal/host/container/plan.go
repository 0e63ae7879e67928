// Package container works out the container that OpenClaw would use for a session, and asks
// the engine about the one that is there. It changes neither, and no environment value leaves it.
package container

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw/config"
	"github.com/remit/remit/internal/openclaw/release"
	"github.com/remit/remit/internal/openclaw/statedir"
)

// The sandbox backends that are container engines.
const (
	Docker = "docker"
	Podman = "podman"
)

// Spec is what decides an agent's containers.
type Spec struct {
	State     statedir.State
	Release   release.Release
	AgentID   string
	Workspace string // as OpenClaw spells it: at dispatch, the canonical target
	Sandbox   config.Sandbox
	// PathMap gives the engine's names for the folders that OpenClaw mounts. Configured binds go to the engine as written.
	PathMap hostpath.Map
}

// Plan gives the containers of one agent. It is safe for concurrent use.
type Plan struct {
	spec        Spec
	recipe      release.Recipe
	host        host
	binds       []bind
	scopeSuffix string

	// The facts about the workspace, which is mounted for every session under "rw".
	user   string
	skills []string
}

// Expected is the container of one session.
type Expected struct {
	Name     string
	ScopeKey string  // the value of the session label
	Image    string  // as configured
	Mounts   []Mount // in OpenClaw's order, without any bind that ParseBind refuses

	plan   *Plan
	folder string // mounted at the working directory
	hashed []string

	sessionKey, skills string
}

// NewPlan looks at the agent's workspace once.
func NewPlan(spec Spec) *Plan {
	return newPlan(spec, fileSystem{stateDir: spec.State.Dir})
}

func newPlan(spec Spec, h host) *Plan {
	p := &Plan{spec: spec, recipe: spec.Release.Recipe, host: h, binds: configuredBinds(spec.Sandbox.Docker.Binds)}
	if p.recipe.WorkspaceScoped {
		p.scopeSuffix = ":workspace:" + digest(spec.Workspace)[:32]
	}
	if spec.Sandbox.WorkspaceAccess == "rw" {
		p.user, p.skills = h.owner(spec.Workspace), h.skillFolders(spec.Workspace)
	}
	return p
}

// For gives the container of a session that has selected no skills from the library.
func (p *Plan) For(sessionKey string) Expected { return p.WithSkills(sessionKey, "") }

// WithSkills gives the container of a session, for what [openclaw.Installation.SkillSelections] says of it.
func (p *Plan) WithSkills(sessionKey, selections string) Expected {
	s := p.session(sessionKey, selections)
	scopeKey := p.scopeKey(s)
	slug := p.slug(scopeKey)
	e := Expected{
		Name:       p.name(slug, s.shared),
		ScopeKey:   scopeKey,
		Image:      p.spec.Sandbox.Docker.Image,
		plan:       p,
		sessionKey: sessionKey,
		skills:     selections,
	}
	switch sandbox := p.spec.Sandbox; {
	case sandbox.WorkspaceAccess == "rw":
		e.folder = p.spec.Workspace
	case scopeKey == sharedScope:
		e.folder = sandbox.WorkspaceRoot
	default:
		e.folder = filepath.Join(sandbox.WorkspaceRoot, slug)
	}
	e.Mounts, e.hashed = p.mounts(e.folder, slug, s.attachments)
	return e
}

// User is the configured user, or else the owner of the folder at the working directory.
// It is empty where OpenClaw leaves the choice to the engine.
func (e Expected) User() string { return valueOf(e.user()) }

func (e Expected) user() *string {
	p := e.plan
	configured := p.spec.Sandbox.Docker.User
	if strings.TrimSpace(valueOf(configured)) != "" {
		return configured
	}
	owner := p.user
	if p.spec.Sandbox.WorkspaceAccess != "rw" {
		owner = p.host.owner(e.folder)
	}
	// Rootless Podman cannot map root, so OpenClaw never asks any Podman for it.
	if p.onPodman() && slices.Contains(strings.Split(owner, ":"), "0") {
		return configured
	}
	return &owner
}

func (p *Plan) onPodman() bool {
	return p.spec.Sandbox.Backend == Podman && p.recipe.PodmanRuntime != ""
}

// defaultTmpfs reports whether the config leaves docker.tmpfs unset.
func (p *Plan) defaultTmpfs() bool { return !p.spec.Sandbox.TmpfsConfigured }

// Serves reports whether the plan was made for that workspace.
func (p *Plan) Serves(workspace string) bool { return p.spec.Workspace == workspace }
