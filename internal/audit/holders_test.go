package audit

import (
	"reflect"
	"testing"
)

func TestHoldersComeByTheirStrongestPower(t *testing.T) {
	agent := func(id string) Subject { return Subject{Kind: "agent", ID: id} }
	route := []Step{{By: "sessions_send"}}
	r := Result{Evidence: Evidence{Routes: AllRoutes}, Access: []Access{
		0: {Path: "/d", Holder: agent("a"), Route: route},
		1: {Path: "/d", Holder: agent("b")},
		2: {Path: "/", Holder: agent("b"), Route: route, Writable: true},
		3: {Path: "/d", Holder: agent("c"), WritableBelow: true},
		4: {Path: "/d", Holder: agent("d")},
		5: {Path: "/", Holder: agent("d"), Writable: true, Except: []string{"/d"}},
		6: {Path: "/d", Holder: Subject{Kind: "card", ID: "a"}, Writable: true},
		7: {Path: "/d", Holder: Subject{Kind: "container", ID: "a"}, Writable: true},
	}}
	want := Place{"/d", Total{Holders: 6, Writers: 4, AtLeast: true}, []Peers{
		{WritesDirectly, [][]int{{7}, {6}}},
		{WritesThroughOthers, [][]int{{2}}},
		{WritesInside, [][]int{{3}}},
		{ReadsDirectly, [][]int{{4}}},
		{ReadsThroughOthers, [][]int{{0}}},
		{AlsoReads, [][]int{{1}}},
	}}
	if got := r.Places()[1]; !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	for routes, atLeast := range map[string]bool{AllRoutes: false, SomeRoutes: true, "": true} {
		r.Evidence.Routes = routes
		if got := r.Total(); got != (Total{6, 5, atLeast}) {
			t.Errorf("with routes %q: %+v", routes, got)
		}
	}
}
