package audit

import (
	"cmp"
	"iter"
	"slices"

	"github.com/remit/remit/internal/hostpath"

	"github.com/remit/remit/internal/input"
)

// graph has the nodes that hear each hub. Steps lead to hubs, so it grows with the holders and not with their pairs.
type graph map[string][]*node

// newGraph puts the nodes with the most access first, where a search can end soonest.
func newGraph(nodes []*node) graph {
	g := graph{}
	for _, n := range nodes {
		slices.SortStableFunc(n.Grants, byBreadth)
		for _, hub := range n.Hears {
			g[hub] = append(g[hub], n)
		}
	}
	broadest := func(n *node) grant {
		if len(n.Grants) == 0 {
			return grant{}
		}
		return n.Grants[0]
	}
	for _, hearers := range g {
		slices.SortStableFunc(hearers, func(a, b *node) int { return byBreadth(broadest(a), broadest(b)) })
	}
	return g
}

func byBreadth(a, b grant) int {
	rank := func(g grant) (n int) {
		for _, lacks := range []bool{g.Path != "/", !g.Writable, g.Delegated} {
			n *= 2
			if lacks {
				n++
			}
		}
		return n
	}
	return cmp.Or(rank(a)-rank(b), len(a.Path)-len(b.Path))
}

// arrival is the end of a route.
type arrival struct {
	at       *node
	step     *input.Step
	before   *arrival // nil after the first step
	writable bool
}

// walk yields the nodes that some of a node's steps lead to, the nearest first.
func (g graph) walk(start *node, steps []input.Step) iter.Seq[*arrival] {
	return func(yield func(*arrival) bool) {
		type visit struct {
			hub      string
			writable bool
		}
		seen, queue := map[visit]bool{}, []*arrival{nil}
		for ; len(queue) > 0; queue = queue[1:] {
			from := queue[0]
			if from != nil {
				steps = from.at.Steps
			}
			for i, step := range steps {
				writable := step.Writable && (from == nil || from.writable)
				if seen[visit{step.Hub, true}] || seen[visit{step.Hub, writable}] {
					continue
				}
				// A holder that comes back to itself gains nothing by a step that it has anyway.
				if from != nil && from.at.holders[0] == start.holders[0] && slices.Contains(start.Steps, step) {
					continue
				}
				seen[visit{step.Hub, writable}] = true
				for _, n := range g[step.Hub] {
					next := &arrival{n, &steps[i], from, writable}
					queue = append(queue, next)
					if !yield(next) {
						return
					}
				}
			}
		}
	}
}

// held is the paths that a holder has, and whether it can write each.
type held map[string]bool

func (h held) add(path string, writable bool) { h[path] = h[path] || writable }

func (h held) covers(path string, writable bool) bool {
	for folder := range hostpath.Upwards(path) {
		if can, has := h[folder]; has && (can || !writable) {
			return true
		}
	}
	return false
}
