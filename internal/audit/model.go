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
}

// accessNode is one way in which a holder acts.
type accessNode struct {
	Holder policy.Subject `json:"holder"`
	// Role is empty for the holder itself, "worker" for an agent's subagents and workers, and "aimed" for
	// those whose card chooses their folder. A group of cards has "worker" when they can start.
	Role   string  `json:"role"`
	Grants []grant `json:"grants"`
	// Steps lead to each node that hears their hub.
	Steps []input.Step `json:"steps"`
	Hears []string     `json:"hears"`
}

// grant is a path that a node has without another holder.
type grant struct {
	Path     string `json:"path"`
	Stored   string `json:"stored"`
	Writable bool   `json:"writable"`
	Via      string `json:"via"`
	Setting  string `json:"setting"`
	// Delegated is true when it takes a subagent of the node's own.
	Delegated bool `json:"delegated"`
}

// askGraph asks what each holder has, and which steps it can take. The operator's rules play no part.
func askGraph(ctx context.Context, in input.Audit) (accessGraph, error) {
	in.CardGroups = slices.Clone(in.CardGroups)
	for i := range in.CardGroups {
		in.CardGroups[i].Cards = nil
	}
	return policy.Ask[accessGraph](ctx, "audit.reach", in)
}
