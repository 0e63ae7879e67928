package facts

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/internal/openclaw/config"
)

// Containers says which container OpenClaw would use for a session, and what the engines have.
type Containers struct {
	// Admitted is [Options.Admitted], which may differ from one card to the next.
	Admitted []string

	inst    *openclaw.Installation
	paths   *Paths
	engines engines
	now     time.Time

	plans     memo[string, *container.Plan] // each agent's latest, since a board may have a folder for each card
	unmapped  memo[*container.Engine, string]
	writers   memo[*container.Engine, writers]
	neighbors memo[neighborsKey, []input.Neighbor]
	sharers   container.Sharers // nil until needed
}

func newContainers(inst *openclaw.Installation, paths *Paths, engines engines, admitted []string) *Containers {
	return &Containers{inst: inst, paths: paths, engines: engines, Admitted: admitted, now: time.Now()}
}

// Name is that of the container that OpenClaw would give a session in that folder.
func (c *Containers) Name(ctx context.Context, agent config.Agent, folder, session string) string {
	return c.expected(ctx, agent, folder, session).Name
}

// Compare sets that container beside the one that today's config would make.
func (c *Containers) Compare(
	ctx context.Context, agent config.Agent, folder, session string,
) (input.Container, error) {
	in := input.Gate{Sandbox: input.Sandbox{Image: agent.Sandbox.Docker.Image}}
	err := c.Add(ctx, &in, agent, folder, session)
	if err == nil && in.Engine.Problem != "" {
		err = errors.New(in.Engine.Problem)
	}
	return in.Container, err
}

func (c *Containers) plan(agent config.Agent, folder string) *container.Plan {
	key := agent.ID
	if kept := c.plans[key]; kept != nil && !kept.Serves(filepath.FromSlash(folder)) {
		delete(c.plans, key)
	}
	return c.plans.get(key, func() *container.Plan {
		return container.NewPlan(container.Spec{
			State: c.inst.State, Release: c.inst.Release, AgentID: agent.ID, Workspace: filepath.FromSlash(folder),
			Sandbox: agent.Sandbox,
			PathMap: c.paths.PathMap,
		})
	})
}

// expected is the container that the release gives the session.
func (c *Containers) expected(ctx context.Context, agent config.Agent, folder, session string) container.Expected {
	// A session that cannot be read is a fact of its own.
	skills, _ := c.inst.SkillSelections(ctx, agent.ID, session)
	expected := c.plan(agent, folder).WithSkills(session, skills)
	if c.inst.ReleaseInDoubt() && container.Supported(c.inst.Release, agent.Sandbox.Backend) {
		return c.engines.of(agent.Sandbox.Backend).ByAnyName(ctx, expected)
	}
	return expected
}

// Add adds the facts of a session's container and of its engine. An engine's failure is a fact, and the error
// is that of the registry.
func (c *Containers) Add(ctx context.Context, in *input.Gate, agent config.Agent, folder, session string) error {
	expected := c.expected(ctx, agent, folder, session)
	in.Engine = unaskedEngine(c.inst)
	if !container.Supported(c.inst.Release, agent.Sandbox.Backend) {
		return nil
	}
	engine := c.engines.of(agent.Sandbox.Backend)
	in.Engine.State, in.Engine.Endpoint = "answered", engine.Endpoint()
	live, err := askEngine(ctx, engine, in, expected.Name)
	if err != nil {
		return engineFailed(ctx, in, err)
	}

	in.Engine.MissingPathMap = c.unmapped.get(engine, func() string {
		all, _ := engine.List(ctx) // it has just answered
		return c.missingPathMap(all)
	})
	registry, err := c.inst.Registry(ctx)
	if err != nil {
		return err
	}
	row, registered := registry[expected.Name]
	facts := &in.Container
	*facts = input.Container{
		Name: expected.Name, State: "absent", ExpectedSession: expected.ScopeKey, Registered: registered,
	}
	facts.Neighbors = c.neighbors.get(neighborsKey{agent.ID, folder}, func() []input.Neighbor {
		return c.neighborFacts(ctx, engine, agent.ID, folder)
	})
	if engine.Backend() == container.Podman {
		facts.User, facts.Targets = strings.TrimSpace(expected.User()), expected.Targets()
	}
	if live == nil {
		return nil
	}
	facts.ID = live.ID
	facts.State = "stopped"
	facts.Session = live.SessionKey
	facts.Hash = cmp.Or(live.ConfigHash, row.ConfigHash)
	if live.Running {
		facts.State = "running"
	}
	if registered {
		facts.IdleSeconds = int64(c.now.Sub(row.LastUsedAt).Seconds())
	}
	if c.inst.ReleaseInDoubt() {
		var known bool
		expected, known = expected.AsLabelled(live.Summary, facts.Hash)
		facts.UnknownRecipe = !known
	}
	if !facts.UnknownRecipe {
		facts.ExpectedHash = expected.ConfigHash()
	}

	settings, err := c.attest(ctx, in, engine, expected, live)
	if err != nil {
		return engineFailed(ctx, in, err)
	}
	for _, setting := range settings {
		if setting.Differs() {
			facts.Settings = append(facts.Settings, input.ContainerSetting(setting))
		}
	}
	return nil
}

// attest judges a run's container by the image with which the run began, whatever has become of that.
func (c *Containers) attest(
	ctx context.Context, in *input.Gate, engine *container.Engine, expected container.Expected, live *container.Live,
) ([]container.Setting, error) {
	if slices.Contains(c.Admitted, live.ID) {
		in.Engine.ImagePresent = true
		return engine.AttestWithOwnImage(ctx, expected, live)
	}
	settings, err := engine.Attest(ctx, expected, live)
	if err != nil || !container.ImageRebuilt(expected, live, settings) {
		return settings, err
	}
	in.Container.ImageRebuilt = true
	return engine.AttestWithOwnImage(ctx, expected, live)
}

// askEngine gives the named container, and records what the engine says of itself and the image.
func askEngine(
	ctx context.Context, engine *container.Engine, in *input.Gate, name string,
) (live *container.Live, err error) {
	live, err = engine.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	if engine.Backend() == container.Podman {
		in.Engine.Rootless, err = engine.Rootless(ctx)
		if err != nil {
			return nil, err
		}
	}
	_, in.Engine.ImagePresent, err = engine.Image(ctx, in.Sandbox.Image)
	return live, err
}

func engineFailed(ctx context.Context, in *input.Gate, err error) error {
	in.Engine.State, in.Engine.Problem = "failed", err.Error()
	return ctx.Err()
}
