package container

import (
	"context"
	"strconv"

	"github.com/remit/remit/internal/openclaw/release"
)

// AsLabelled serves an unknown release: it gives the same session's container by a known recipe that
// has the live one's labels. Several may; the one that yields the hash wins, and else the newest.
// With no such recipe, e comes back as it is.
func (e Expected) AsLabelled(live Summary, hash string) (labelled Expected, known bool) {
	if e.ConfigHash() == hash {
		return e, true
	}
	labelled = e
	format := live.Labels["openclaw.mountFormatVersion"]
	for _, recipe := range release.Recipes() {
		if recipe.CreateArgsEpoch != live.Epoch || format != "" && format != strconv.Itoa(recipe.MountFormatVersion) {
			continue
		}
		candidate := e.by(recipe)
		if candidate.ConfigHash() == hash {
			return candidate, true
		}
		if !known {
			labelled, known = candidate, true
		}
	}
	return labelled, known
}

// ByAnyName serves an unknown release too. When the engine has no container of the expected name, but has
// this session's under the other naming that releases have used, it gives that one.
func (e *Engine) ByAnyName(ctx context.Context, expected Expected) Expected {
	// A failure is kept, and shows at the next question.
	if live, _ := e.Find(ctx, expected.Name); live != nil {
		return expected
	}
	for _, recipe := range release.Recipes() {
		if recipe.WorkspaceScoped == expected.plan.recipe.WorkspaceScoped {
			continue
		}
		other := expected.by(recipe)
		if live, _ := e.Find(ctx, other.Name); live != nil {
			return other
		}
		break
	}
	return expected
}

func (e Expected) by(recipe release.Recipe) Expected {
	spec := e.plan.spec
	spec.Release.Recipe = recipe
	return newPlan(spec, e.plan.host).WithSkills(e.sessionKey, e.skills)
}
