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
		})
	}).For(session)
}

// addContainerFacts records an engine's failure as a fact. Its error is that of the registry.
func (j *Judge) addContainerFacts(ctx context.Context, in *policy.Input, agent openclaw.Agent, folder string) error {
	expected := j.expected(agent, folder, in.Session.Key, j.inst.Release.Recipe)
	in.Engine = policy.Engine{State: "answered", Endpoint: j.engine.Endpoint()}

	var live *container.Live
	var err error
	if _, in.Engine.ImagePresent, err = j.engine.Image(ctx, in.Sandbox.Image); err == nil {
		live, err = j.engine.Find(ctx, expected.Name)
	}
	if err != nil {
		in.Engine.State, in.Engine.Problem = "failed", err.Error()
		return ctx.Err()
	}

	registry, err := j.inst.Registry(ctx)
	if err != nil {
		return err
	}
	row, registered := registry[expected.Name]
	facts := &in.Container
	*facts = policy.Container{Name: expected.Name, State: "absent", ExpectedSession: expected.ScopeKey, Registered: registered}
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
		if facts.UnknownRecipe = !known; !known {
			return nil
		}
		expected = j.expected(agent, folder, in.Session.Key, recipe)
	}
	facts.ExpectedHash = expected.ConfigHash()
	return nil
}
