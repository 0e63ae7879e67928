// Package container works out the container that OpenClaw would use for a session, and asks
// the engine about the one that is there. It changes neither, and no environment value leaves it.
package container

import (
	"path/filepath"
	"strings"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/openclaw"
)

// Spec is what decides an agent's containers.
type Spec struct {
	State     openclaw.State
	Release   openclaw.Release
	AgentID   string
	Workspace string // as OpenClaw spells it: at dispatch, the canonical target
	Sandbox   openclaw.Sandbox
	// PathMap gives the engine's names for the folders that OpenClaw mounts. Configured binds go to the engine as written.
	PathMap hostpath.Map
}

// Plan gives the containers of one agent. It is safe for concurrent use.
type Plan struct {
	spec        Spec
	recipe      openclaw.Recipe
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

// For gives the container of a session. Only under workspace access "none", where each
// container has a folder of its own, does it look at the file system.
func (p *Plan) For(sessionKey string) Expected {
	scopeKey := p.scopeKey(sessionKey)
	slug := p.slug(scopeKey)
	e := Expected{Name: p.name(slug), ScopeKey: scopeKey, Image: p.spec.Sandbox.Docker.Image, plan: p}
	switch sandbox := p.spec.Sandbox; {
	case sandbox.WorkspaceAccess == "rw":
		e.folder = p.spec.Workspace
	case sandbox.Scope == "shared":
		e.folder = sandbox.WorkspaceRoot
	default:
		e.folder = filepath.Join(sandbox.WorkspaceRoot, slug)
	}
	e.Mounts, e.hashed = p.mounts(e.folder, slug)
	return e
}

// User is the configured user, or else the owner of the folder at the working directory.
func (e Expected) User() string {
	p := e.plan
	if user := p.spec.Sandbox.Docker.User; user != nil && strings.TrimSpace(*user) != "" {
		return *user
	}
	if p.spec.Sandbox.WorkspaceAccess == "rw" {
		return p.user
	}
	return p.host.owner(e.folder)
}

// RecipeByEpoch finds the recipe that a container's createArgsEpoch label names.
func RecipeByEpoch(epoch string) (openclaw.Recipe, bool) {
	for _, release := range openclaw.Releases {
		if release.Recipe.CreateArgsEpoch == epoch {
			return release.Recipe, true
		}
	}
	return openclaw.Recipe{}, false
}
