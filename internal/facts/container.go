package facts

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remit/remit/internal/host/container"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
)

// planKey is an agent. Only its latest plan is kept, since a board may have a folder for each card.
type planKey string

func (j *Judge) plan(agent openclaw.Agent, folder string) *container.Plan {
	key := planKey(agent.ID)
	if kept := j.plans[key]; kept != nil && !kept.Serves(filepath.FromSlash(folder)) {
		delete(j.plans, key)
	}
	return j.plans.get(key, func() *container.Plan {
		return container.NewPlan(container.Spec{
			State: j.inst.State, Release: j.inst.Release, AgentID: agent.ID, Workspace: filepath.FromSlash(folder),
			Sandbox: agent.Sandbox,
			PathMap: j.PathMap,
		})
	})
}

// expected is the container that the release gives the session.
func (j *Judge) expected(ctx context.Context, agent openclaw.Agent, folder, session string) container.Expected {
	// A session that cannot be read is a fact of its own.
	skills, _ := j.inst.SkillSelections(ctx, agent.ID, session)
	expected := j.plan(agent, folder).WithSkills(session, skills)
	if j.inst.ReleaseInDoubt() && container.Supported(j.inst.Release, agent.Sandbox.Backend) {
		return j.engines.of(agent.Sandbox.Backend).ByAnyName(ctx, expected)
	}
	return expected
}

// addContainerFacts records an engine's failure as a fact. Its error is that of the registry.
func (j *Judge) addContainerFacts(ctx context.Context, in *input.Gate, agent openclaw.Agent, folder string) error {
	expected := j.expected(ctx, agent, folder, in.Session.Key)
	in.Engine = unaskedEngine(j.inst)
	if !container.Supported(j.inst.Release, agent.Sandbox.Backend) {
		return nil
	}
	engine := j.engines.of(agent.Sandbox.Backend)
	in.Engine.State, in.Engine.Endpoint = "answered", engine.Endpoint()
	live, err := askEngine(ctx, engine, in, expected.Name)
	if err != nil {
		return engineFailed(ctx, in, err)
	}

	in.Engine.MissingPathMap = j.unmapped.get(engine, func() string {
		all, _ := engine.List(ctx) // it has just answered
		return j.missingPathMap(all)
	})
	registry, err := j.inst.Registry(ctx)
	if err != nil {
		return err
	}
	row, registered := registry[expected.Name]
	facts := &in.Container
	*facts = input.Container{
		Name: expected.Name, State: "absent", ExpectedSession: expected.ScopeKey, Registered: registered,
	}
	facts.Neighbors = j.neighbors.get(neighborsKey{agent.ID, folder}, func() []input.Neighbor {
		return j.neighborFacts(ctx, engine, agent.ID, folder)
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
		facts.IdleSeconds = int64(j.now.Sub(row.LastUsedAt).Seconds())
	}
	if j.inst.ReleaseInDoubt() {
		var known bool
		expected, known = expected.AsLabelled(live.Summary, facts.Hash)
		facts.UnknownRecipe = !known
	}
	if !facts.UnknownRecipe {
		facts.ExpectedHash = expected.ConfigHash()
	}

	settings, err := j.attest(ctx, in, engine, expected, live)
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
func (j *Judge) attest(
	ctx context.Context, in *input.Gate, engine *container.Engine, expected container.Expected, live *container.Live,
) ([]container.Setting, error) {
	if slices.Contains(j.admitted, live.ID) {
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
