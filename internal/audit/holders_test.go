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
		8: {Path: "/d", Holder: agent("e")},
		9: {Path: "/d/e", Holder: agent("e"), Writable: true},
	}}
	want := Place{"/d", Total{Holders: 7, Writers: 5, AtLeast: true}, []Peers{
		{WritesDirectly, [][]int{{7}, {6}}},
		{WritesThroughOthers, [][]int{{2}}},
		{WritesInside, [][]int{{3}, {9, 8}}},
		{ReadsDirectly, [][]int{{4}}},
		{ReadsThroughOthers, [][]int{{0}}},
		{AlsoReads, [][]int{{1}}},
	}}
	got := r.Places()[1]
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	for routes, atLeast := range map[string]bool{AllRoutes: false, SomeRoutes: true, "": true} {
		r.Evidence.Routes = routes
		got := r.Total()
		if got != (Total{7, 6, atLeast}) {
			t.Errorf("with routes %q: %+v", routes, got)
		}
	}
}

func TestAPlaceIsCountedExactlyOnlyIfItHasEveryHolder(t *testing.T) {
	main := Access{Path: "/", Holder: Subject{Kind: "agent", ID: "main"}, Writable: true}
	other := Access{Path: "/d", Holder: Subject{Kind: "agent", ID: "other"}}
	for name, r := range map[string]Result{
		"exact":       {Access: []Access{main}, Evidence: Evidence{Routes: AllRoutes}},
		"another":     {Access: []Access{main, other}, Evidence: Evidence{Routes: AllRoutes}},
		"some routes": {Access: []Access{main}, Evidence: Evidence{Routes: SomeRoutes}},
		"partial":     {Access: []Access{main}, Evidence: Evidence{Routes: AllRoutes, Partial: true}},
	} {
		got := r.Places()[0].Total
		if got != (Total{1, 1, name != "exact"}) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
