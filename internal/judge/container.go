package judge

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/remit/remit/internal/container"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"
)

type planKey struct{ agent, folder, epoch string }

// expected is the container that a recipe gives the session.
func (j *Judge) expected(agent openclaw.Agent, folder, session string, recipe openclaw.Recipe) container.Expected {
	return j.plans.get(planKey{agent.ID, folder, recipe.CreateArgsEpoch}, func() *container.Plan {
		release := j.inst.Release
		release.Recipe = recipe
		return container.NewPlan(container.Spec{
			State: j.inst.State, Release: release, AgentID: agent.ID, Workspace: filepath.FromSlash(folder), Sandbox: agent.Sandbox,
			PathMap: j.pathMap,
		})
	}).For(session)
}

// addContainerFacts records an engine's failure as a fact. Its error is that of the registry.
func (j *Judge) addContainerFacts(ctx context.Context, in *policy.Input, agent openclaw.Agent, folder string) error {
	expected := j.expected(agent, folder, in.Session.Key, j.inst.Release.Recipe)
	in.Engine = policy.Engine{State: "answered", Endpoint: j.engine.Endpoint()}

	all, live, err := j.askEngine(ctx, in, expected.Name)
	if err != nil {
		return engineFailed(ctx, in, err)
	}

	registry, err := j.inst.Registry(ctx)
	if err != nil {
		return err
	}
	row, registered := registry[expected.Name]
	facts := &in.Container
	*facts = policy.Container{Name: expected.Name, State: "absent", ExpectedSession: expected.ScopeKey, Registered: registered}
	facts.Neighbors = j.neighbors.get(neighborsKey{agent.ID, folder}, func() []policy.Neighbor { return j.neighborFacts(all, agent.ID, folder) })
	if live == nil {
		return nil
	}
	facts.State, facts.Session, facts.Hash = "stopped", live.SessionKey, cmp.Or(live.ConfigHash, row.ConfigHash)
	if live.Running {
		facts.State = "running"
	}
	if registered {
		facts.IdleSeconds = int64(j.now.Sub(row.LastUsedAt).Seconds())
	}
	if j.inst.UnknownRelease != "" {
		recipe, known := container.RecipeByEpoch(live.Epoch)
		if facts.UnknownRecipe = !known; known {
			expected = j.expected(agent, folder, in.Session.Key, recipe)
		}
	}
	if !facts.UnknownRecipe {
		facts.ExpectedHash = expected.ConfigHash()
	}

	settings, err := j.engine.Attest(ctx, expected, live)
	if err != nil {
		return engineFailed(ctx, in, err)
	}
	for _, setting := range settings {
		if setting.Differs() {
			facts.Settings = append(facts.Settings, policy.ContainerSetting(setting))
		}
	}
	return nil
}

// askEngine gives every container and the named one, and records whether the image is there.
func (j *Judge) askEngine(ctx context.Context, in *policy.Input, name string) (all []container.Summary, live *container.Live, err error) {
	if all, err = j.engine.List(ctx); err != nil {
		return nil, nil, err
	}
	if _, in.Engine.ImagePresent, err = j.engine.Image(ctx, in.Sandbox.Image); err != nil {
		return nil, nil, err
	}
	live, err = j.engine.Find(ctx, name)
	return all, live, err
}

func engineFailed(ctx context.Context, in *policy.Input, err error) error {
	in.Engine.State, in.Engine.Problem = "failed", err.Error()
	return ctx.Err()
}
