package audit

import (
	"context"
	"slices"

	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

// accessGraph is a graph of who has which path, and who can put work to whom.
type accessGraph struct {
	Nodes []accessNode `json:"nodes"`
	// Cards has an entry for each of the input's card groups.
	Cards []accessNode `json:"cards"`
	// Workers has what cards have by their worker, which many of them share.
	Workers map[string]accessNode `json:"workers"`
	Kinds   Kinds                 `json:"kinds"`
}

// accessNode is one way in which a holder acts.
type accessNode struct {
	Holder policy.Subject `json:"holder"`
	// Role is empty for the holder itself. Any other only does what a step brings it, as an agent's subagents do.
	Role  string           `json:"role"`
	Paths []input.HeldPath `json:"grants"`
	// Steps lead to each node that hears their hub.
	Steps []input.Step `json:"steps"`
	Hears []string     `json:"hears"`
	// Worker is a key of the graph's workers, for cards that can start.
	Worker string `json:"worker"`
}

// askGraph asks what each holder has, and which steps it can take. The operator's rules play no part.
func askGraph(ctx context.Context, in input.Audit) (accessGraph, error) {
	in.CardGroups = slices.Clone(in.CardGroups)
	for i := range in.CardGroups {
		in.CardGroups[i].Cards = nil
	}
	return policy.Ask[accessGraph](ctx, "audit.reach", in)
}
