package audit

import (
	"slices"

	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/input"
)

// Kinds names kinds of access. A later remit may know more of them, and must not take those for gains.
type Kinds struct {
	Paths []string `json:"paths"`
	Steps []string `json:"steps"`
}

// aliasKind is a path under another name, which only the review of one path looks for.
const aliasKind = "alias"

func (k Kinds) without(others Kinds) Kinds {
	return Kinds{Paths: except(k.Paths, others.Paths), Steps: except(k.Steps, others.Steps)}
}

func except(these, others []string) []string {
	return slices.DeleteFunc(slices.Clone(these), func(name string) bool { return slices.Contains(others, name) })
}

// removedFrom gives the nodes as a review that did not know these kinds would have found them.
func (k Kinds) removedFrom(nodes []graph.Node) []graph.Node {
	nodes = slices.Clone(nodes)
	for i, n := range nodes {
		nodes[i].Paths = slices.DeleteFunc(slices.Clone(n.Paths), func(given graph.HeldPath) bool {
			return slices.Contains(k.Paths, given.Kind)
		})
		nodes[i].Steps = slices.DeleteFunc(slices.Clone(n.Steps), func(step input.Step) bool {
			return slices.Contains(k.Steps, step.Kind)
		})
	}
	return nodes
}
