// Package gaps finds the ways past the grants that no hook on tool calls can close. Start with [Find].
package gaps

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/remit/remit/internal/facts"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/internal/openclaw"
	"github.com/remit/remit/policy"
)

// Gap is one such way, of one agent. Each is an error.
type Gap = input.Gap

const question = "gaps.found"

// answer is a gap as the policy gives it, which quotes nothing for a shell.
type answer struct {
	Gap
	// Grant has the arguments of the `remit grant` that would close it, if one would.
	Grant []string `json:"grant"`
}

// Find lists the gaps of every bound agent, by agent and code. It obeys the drafts of the installation's state, and
// asks no Gateway. An agent that a mistake in the config or the grants leaves in doubt has none.
// The pairs are as in [facts.Options].
func Find(ctx context.Context, inst *openclaw.Installation, pathMap ...string) ([]Gap, error) {
	found := []Gap{}
	if len(facts.BoundBy(facts.ReadGrants(inst), inst.Config)) == 0 {
		return found, nil
	}
	policy.Prepare(question)
	look, err := facts.NewLook(inst, facts.Options{PathMap: pathMap})
	if err != nil {
		return nil, err
	}
	defer look.Close()
	answers, err := policy.Ask[[]answer](ctx, question, look.Gaps(ctx))
	if err != nil {
		return nil, err
	}
	for _, given := range answers {
		if len(given.Grant) > 0 {
			given.Fix += " Or grant it: `" + inst.State.Shell().Remit("grant", given.Grant...) + "`."
		}
		found = append(found, given.Gap)
	}
	slices.SortStableFunc(found, func(a, b Gap) int {
		return cmp.Or(strings.Compare(a.Agent, b.Agent), strings.Compare(a.Code, b.Code), strings.Compare(a.Path, b.Path))
	})
	return found, nil
}
