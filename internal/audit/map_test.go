package audit_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/audit/graph"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/testenv/auditcase"
)

func TestTheWholeReportNamesTheHoldersOfEachPath(t *testing.T) {
	routes := map[string]int{}
	for seed := range uint64(4) {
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
	var gainers []string
	for _, f := range in.againstBaseline().Findings {
		if f.Code == "access.widened" {
			gainers = append(gainers, f.Subject.Key())
		}
	}
	if !slices.Equal(slices.Compact(gainers), []string{"agent:b"}) {
		t.Errorf("got %q", gainers)
	}
}
