package audit_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/auditcase"
)

func TestTheWholeReportNamesTheHoldersOfEachPath(t *testing.T) {
	routes := map[string]int{}
	for seed := range 4 {
		in := auditcase.Random(t, seed)
		whole := in.Review("")
		direct := slices.DeleteFunc(slices.Clone(whole.Access), func(a audit.Access) bool { return a.Route != nil })
		routes[whole.Evidence.Routes] += len(whole.Access) - len(direct)
		for _, path := range in.Paths {
			want := in.Holders(path)
			saved := auditcase.HoldersIn(slices.Concat(direct, graph.New(whole.Graph, path).List()), path)
			if !maps.Equal(saved, want) {
				t.Errorf("seed %d, %s: the graph has %v, want %v", seed, path, saved, want)
			}
			listed := auditcase.HoldersIn(whole.Access, path)
			if whole.Evidence.Routes == audit.AllRoutes && !maps.Equal(listed, want) {
				t.Errorf("seed %d, %s: the map has %v, want %v", seed, path, listed, want)
			}
			for _, a := range whole.Access {
				holder := a.Holder.Key()
				if hostpath.ContainsSlashed(a.Path, path) && want[holder] && !listed[holder] && !a.WritableBelow {
					t.Errorf("seed %d: a writer of %s is shown as %+v", seed, path, a)
				}
			}
		}
	}
	if routes[audit.AllRoutes] == 0 || routes[audit.SomeRoutes] == 0 {
		t.Errorf("the seeds give too few routes: %v", routes)
	}
}

func TestAChangedSettingIsOneGain(t *testing.T) {
	in := install(t, `b: {workspace: "$ROOT/ws/b", sandbox: {mode: "all"}},`)
	for i := range 3 {
		in.Store(t, openCard(fmt.Sprint("open-", i), "b"))
	}
	in.saveBaseline()
	in.reconfigure(`sandbox: {mode: "all"}}`, `sandbox: {mode: "off"}}`)
	if got := in.gainers(in.againstBaseline()); !slices.Equal(got, []string{"b"}) {
		t.Errorf("got %q", got)
	}
}

func TestALeftoverContainerGainsNothing(t *testing.T) {
	in := install(t, "")
	in.engine = testenv.Engine(t)
	in.runSandbox("worker", workerOf("sound"))
	in.saveBaseline()
	// Agent b takes over the folder that the container has, and would read what it writes there.
	in.reconfigure(`a: {workspace: "`,
		`a: {workspace: "$ROOT/ws/new", sandbox: {docker: {memory: "1g"}}}, b: {sandbox: {mode: "off"}, workspace: "`)
	result := in.againstBaseline()
	routed := slices.ContainsFunc(result.Access, func(a audit.Access) bool {
		return in.name(a.Holder) == "worker" && a.Path == "/"
	})
	if got := in.gainers(result); !routed || !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q, and the container has a route to the host: %t", got, routed)
	}
}

func (in *installation) gainers(result audit.Result) (names []string) {
	for f := range audit.Singles(result.Findings) {
		if name := in.name(f.Subject); f.Code == "access.widened" && name != "" {
			names = append(names, name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
