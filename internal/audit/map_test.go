package audit_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/remit/remit/internal/audit"
	"github.com/remit/remit/internal/hostpath"
	"github.com/remit/remit/internal/testenv"
	"github.com/remit/remit/internal/testenv/auditcase"
	"github.com/remit/remit/internal/testenv/gatecase"
)

func TestTheWholeReportNamesTheHoldersOfEachPath(t *testing.T) {
	routes, excepting := map[string]int{}, 0
	for _, seed := range []int{0, 1, 2, 3, 6, 7} {
		in := auditcase.Random(t, seed)
		whole := in.Review("")
		for _, a := range whole.Access {
			routes[whole.Evidence.Routes] += len(a.Route)
			excepting += min(len(a.Except), 1)
		}
		text, _ := json.Marshal(whole.Stored())
		in.Add(t, gatecase.Entry{File: "report.json", Text: string(text)})
		for _, path := range in.Paths {
			want := in.Holders(path)
			reports, err := audit.ReadReports(in.Path("report.json"))
			if err != nil || audit.Ask(reports, path, "") != nil {
				t.Fatal("the report cannot be asked: ", err)
			}
			if saved := auditcase.HoldersIn(reports[0].Access, path); !maps.Equal(saved, want) {
				t.Errorf("seed %d, %s: the saved report has %v, want %v", seed, path, saved, want)
			}
			listed := auditcase.HoldersIn(whole.Access, path)
			if whole.Evidence.Routes == audit.AllRoutes && !maps.Equal(listed, want) {
				t.Errorf("seed %d, %s: the map has %v, want %v", seed, path, listed, want)
			}
			for _, a := range whole.Access {
				holder := a.Holder.Key()
				if hostpath.ContainsSlashed(a.Path, path) && a.Touches(path) && !a.Writable &&
					want[holder] && !listed[holder] && !a.WritableBelow {
					t.Errorf("seed %d: a writer of %s is shown as %+v", seed, path, a)
				}
			}
		}
	}
	if routes[audit.AllRoutes] == 0 || routes[audit.SomeRoutes] == 0 || excepting == 0 {
		t.Errorf("the seeds give too little: the routes %v, and %d entries with exceptions", routes, excepting)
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
