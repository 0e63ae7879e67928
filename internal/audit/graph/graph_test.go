package graph

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/input"
	"github.com/remit/remit/policy"
)

var somePaths = []string{"/", "/a", "/a/x", "/a/x/deep", "/a/y", "/b", "/b/x", "/c", "/d", "/e"}

// randomNodes has agents with a relay each, and a group of so many cards.
func randomNodes(dice *rand.Rand, cards int) []Node {
	hub := func() string { return fmt.Sprint("hub ", dice.IntN(6)) }
	nodes := make([]Node, 9)
	for i := range nodes {
		n := &nodes[i]
		n.Holders, n.Relay = []policy.Subject{{Kind: "agent", ID: fmt.Sprint(i / 2)}}, i%2 == 1
		for range dice.IntN(3) {
			path := somePaths[max(dice.IntN(len(somePaths)), dice.IntN(3))]
			given := HeldPath{Path: path, Writable: dice.IntN(2) == 0, Delegated: dice.IntN(9) == 0}
			for _, below := range somePaths {
				if below != path && hostpath.ContainsSlashed(path, below) && dice.IntN(4) == 0 {
					given.Except = append(given.Except, below)
				}
			}
			n.Paths = append(n.Paths, given)
			n.Hears = append(n.Hears, hub())
		}
		for range dice.IntN(3) {
			n.Steps = append(n.Steps, input.Step{Kind: "send", Hub: hub(), Writable: dice.IntN(4) > 0})
		}
		n.Hears = append(n.Hears, hub())
	}
	group := &nodes[len(nodes)-1]
	group.Agent, group.Holders = "0", nil
	for i := range cards {
		group.Holders = append(group.Holders, policy.Subject{Kind: "card", ID: fmt.Sprint(i)})
	}
	return nodes
}

// points has each of somePaths that is given, and whether it can be written. No other path is given otherwise than
// the nearest of these above it.
type points map[string]bool

func (p points) add(given HeldPath) points {
	for _, path := range somePaths {
		holdsPath := func(folder string) bool { return hostpath.ContainsSlashed(folder, path) }
		if holdsPath(given.Path) && !slices.ContainsFunc(given.Except, holdsPath) {
			p[path] = p[path] || given.Writable
		}
	}
	return p
}

func (p points) has(path string, write bool) bool {
	writable, found := p[path]
	return found && (writable || !write)
}

func (p points) hasAll(given HeldPath) bool {
	for path := range (points{}).add(given) {
		if !p.has(path, given.Writable) {
			return false
		}
	}
	return true
}

func pointsOf(list []Access) map[policy.Subject]points {
	all := map[policy.Subject]points{}
	for _, a := range list {
		if all[a.Holder] == nil {
			all[a.Holder] = points{}
		}
		all[a.Holder].add(a.heldPath())
	}
	return all
}

// closure is the slow and plain answer: each node takes over what its steps lead to, until nothing changes.
func closure(nodes []Node) []points {
	all := make([]points, len(nodes))
	for i, n := range nodes {
		all[i] = points{}
		for _, given := range n.Paths {
			all[i].add(given)
		}
	}
	for range nodes {
		for i, n := range nodes {
			for _, step := range n.Steps {
				for j, other := range nodes {
					for path, writable := range maps.Clone(all[j]) {
						if slices.Contains(other.Hears, step.Hub) {
							all[i][path] = all[i][path] || writable && step.Writable
						}
					}
				}
			}
		}
	}
	return all
}

// holders says who touches a path, and whether each can write.
type holders map[policy.Subject]bool

func (h holders) note(holder policy.Subject, own points, asked string) {
	for path, writable := range own {
		if hostpath.ContainsSlashed(asked, path) {
			h[holder] = h[holder] || writable
		}
	}
}

func byClosure(nodes []Node, asked string) holders {
	found := holders{}
	for i, own := range closure(nodes) {
		for j := 0; j < len(nodes[i].Holders) && !nodes[i].Relay; j++ {
			found.note(nodes[i].Holders[j], own, asked)
		}
	}
	return found
}

func byList(list []Access, asked string) holders {
	found := holders{}
	for _, a := range list {
		if a.Touches(asked) {
			found[a.Holder] = found[a.Holder] || a.Writable
		}
	}
	return found
}

func byTable(list []Access, table Table, asked string) holders {
	found := byList(slices.DeleteFunc(slices.Clone(list), func(a Access) bool { return a.Route != nil }), asked)
	for _, start := range table.Starts {
		for _, step := range start.Steps {
			for _, lead := range table.Leads[step.Hub] {
				for _, end := range table.Ends[lead.Hub] {
					end.Writable = step.Writable && lead.Writable && end.Writable
					for _, holder := range start.Holders {
						found.note(holder, points{}.add(end.heldPath()), asked)
					}
				}
			}
		}
	}
	return found
}

func TestEveryAnswerNamesTheSameReadersAndWriters(t *testing.T) {
	for seed := range uint64(300) {
		nodes := randomNodes(rand.New(rand.NewPCG(seed, 1)), 2)
		g := New(nodes, "")
		whole, _ := g.Summary()
		table := New(g.Saved(), "").Table()
		for _, path := range somePaths {
			want := byClosure(nodes, path)
			for name, got := range map[string]holders{
				"one path": byList(New(nodes, path).List(), path), "the whole map": byList(whole, path),
				"the table": byTable(whole, table, path), "the saved graph": byList(Ask(whole, g.Saved(), path), path),
			} {
				if !maps.Equal(got, want) {
					t.Fatalf("seed %d, %s: %s gives %v, want %v", seed, path, name, got, want)
				}
			}
		}
	}
}

func TestAnAbridgedMapShowsNoWriterAsAReader(t *testing.T) {
	abridged := 0
	for seed := range uint64(60) {
		nodes := randomNodes(rand.New(rand.NewPCG(seed, 2)), ListedInFull+1)
		list, whole := New(nodes, "").Summary()
		if whole {
			continue
		}
		abridged++
		shown, really := pointsOf(list), map[policy.Subject]points{}
		for i, paths := range closure(nodes) {
			for j := 0; j < len(nodes[i].Holders) && !nodes[i].Relay; j++ {
				really[nodes[i].Holders[j]] = paths
			}
		}
		for _, a := range list {
			if !really[a.Holder].hasAll(a.heldPath()) {
				t.Fatalf("seed %d: there is no such access: %+v", seed, a)
			}
			for path := range (points{}).add(a.heldPath()) {
				hidden := really[a.Holder].has(path, true) && !shown[a.Holder].has(path, true)
				if hidden && (a.Path == path || !a.WritableBelow) {
					t.Fatalf("seed %d: a writer of %s is shown as %+v", seed, path, a)
				}
			}
		}
	}
	if abridged < 10 {
		t.Errorf("only %d maps were abridged", abridged)
	}
}

func TestAComparisonFindsExactlyWhatIsNew(t *testing.T) {
	for seed := range uint64(300) {
		dice := rand.New(rand.NewPCG(seed, 3))
		before := randomNodes(dice, 2)
		after, changed := slices.Clone(before), dice.IntN(len(before))
		after[changed] = randomNodes(dice, 2)[changed]
		g := New(before, "")
		then := NewHoldings(g.List(), New(g.Saved(), ""))
		gains := New(after, "").Holdings().Beyond(then, func(a Access) bool { return !then.Covers(a) })
		got, had, has := pointsOf(gains), closure(before), closure(after)
		for i, n := range after {
			holder := n.Holders[len(n.Holders)-1]
			if n.Relay {
				continue
			}
			for path, writable := range has[i] {
				if !had[i].has(path, writable) && !got[holder].has(path, writable) {
					t.Fatalf("seed %d: %v had %v and has %v, but gained %v", seed, holder, had[i], has[i], got[holder])
				}
			}
			for _, a := range gains {
				if a.Holder == holder && (had[i].hasAll(a.heldPath()) || !has[i].hasAll(a.heldPath())) {
					t.Fatalf("seed %d: %v had %v and has %v, but gained %+v", seed, holder, had[i], has[i], a)
				}
			}
		}
	}
}

func TestWhatIsNoLongerExceptedIsTheGain(t *testing.T) {
	holdings := func(except ...string) *Holdings {
		step := input.Step{Kind: "send", Hub: "all", Writable: true}
		return New([]Node{
			{Holders: []policy.Subject{{Kind: "agent", ID: "front"}}, Steps: []input.Step{step}},
			{
				Holders: []policy.Subject{{Kind: "agent", ID: "main"}}, Hears: []string{step.Hub},
				Paths: []HeldPath{{Path: "/", Writable: true, Except: except}},
			},
		}, "").Holdings()
	}
	wide, narrow := holdings("/a/x/deep", "/b"), holdings("/a/x", "/b")
	var got []string
	for _, a := range wide.Beyond(narrow, func(Access) bool { return true }) {
		got = append(got, fmt.Sprint(a.Holder.ID, " ", a.Path, a.Except, a.Part))
	}
	if want := []string{"main /a/x[/a/x/deep] true", "front /a/x[/a/x/deep] true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if gains := narrow.Beyond(wide, func(Access) bool { return true }); gains != nil {
		t.Errorf("excepting more gains %+v", gains)
	}
}

// talkers can all write to each other, and each has a folder of its own.
func talkers(count int) (nodes []Node) {
	for i := range count {
		nodes = append(nodes, Node{
			Holders: []policy.Subject{{Kind: "agent", ID: fmt.Sprint(i)}},
			Paths:   []HeldPath{{Path: fmt.Sprint("/", i), Writable: true}},
			Steps:   []input.Step{{Kind: "send", Hub: "all", Writable: true}}, Hears: []string{"all"},
		})
	}
	return nodes
}

func TestNothingGrowsWithPairs(t *testing.T) {
	const count = 200
	g, silent := New(talkers(count), ""), talkers(count)
	for i := range silent {
		silent[i].Steps = nil
	}
	list, whole := g.Summary()
	table := g.Table()
	gains := g.Holdings().Beyond(New(silent, "").Holdings(), func(Access) bool { return true })
	if whole || len(list) != 2*count || len(table.Leads["all"]) != 1 || len(table.Ends["all"]) != count ||
		len(gains) > ListedInFull+count || len(byList(gains, "/")) != count {
		t.Errorf("%d entries, %d leads, %d ends, %d gains",
			len(list), len(table.Leads["all"]), len(table.Ends["all"]), len(gains))
	}
	if exact := New(talkers(count), "/7").List(); len(exact) != count {
		t.Errorf("one path has %d holders", len(exact))
	}
}
