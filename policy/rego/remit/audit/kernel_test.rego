package remit.audit_test

import data.remit.audit

# None of these settings of a container means anything on the back end remit.
held := {
	"sandbox": {
		"backend": "remit", "scope": "agent", "overrides": ["x"], "network": "bridge",
		"binds": [{"spec": "b", "source": keys.path, "resolved": keys.path, "target": "/m"}],
	},
	"binds": [mount(keys)],
}

open_card := {"cardGroups": [object.union(group, {"authority": {"kind": "unrestricted", "roots": []}})]}

confined(grants, change) := object.union_n([bound_by(object.union(an_entry, grants), held), open_card, change])

graph_of(change) := answer if answer := audit.reach with input as object.union(sound, change)

test_a_confined_agent_raises_no_alarm_about_containers if {
	found(confined({}, {})) == []
	"sandbox.shared agent" in found(bound_by(an_entry, {"sandbox": {"scope": "agent"}}))
}

test_the_kernel_holds_it_while_no_hook_does if {
	unhooked := confined({"unhooked": true}, standing({"obstacle": "observing"}))
	graph_of(unhooked).nodes[0].grants == graph_of(confined({}, {})).nodes[0].grants
	["/srv/x", "grant, held by the kernel"] in {[given.path, given.via] | some given in graph_of(unhooked).nodes[0].grants}
	contains(each_of("grants.unenforced", "message", unhooked)[0], "hold only the commands and file tools of agent a")
	observing := confined({"unhooked": true}, {"plugin": {"bound": ["a"], "mode": "observe"}})
	contains(each_of("plugin.observing", "message", observing)[0], "hold only commands and file tools")
}

test_its_tools_are_not_advised_away if {
	wide := object.union(held, {"tools": {"layers": [layer("sandbox", ["*"], ["nodes", "plugins", "terminal"])]}})
	unhooked := object.union(an_entry, {"unhooked": true})
	found(object.union_n([bound_by(unhooked, wide), open_card, standing({})])) == []
	"tools.wildcard agent" in found(object.union_n([bound_by(the_host, wide), open_card, standing({"bound": []})]))
}

test_its_card_has_no_folder_outside_the_grants if {
	away := {"cardGroups": [object.union(open_card.cardGroups[0], {"folder": place("/srv/y", [])})]}
	graph_of(confined({"unhooked": true}, away)).cards[0].grants == set()
	found(confined({"unhooked": true}, away)) == []
	[given] := [given | some given in graph_of(confined({}, {})).cards[0].grants]
	given.via == "workspace, held by the kernel"
}

test_a_restricted_card_does_not_start_there if {
	graph_of(confined({}, {})).cards[0].worker
	not graph_of(confined({}, {"cardGroups": [group]})).cards[0].worker
}

test_its_cards_are_not_to_be_narrowed if {
	use := {"subject": {"kind": "card", "id": "c"}, "runs": 1, "calls": 1, "first": "", "last": "", "beyond": 0}
	found(confined({}, {"uses": [use]})) == []
	found({"uses": [use]}) == ["access.unused card"]
}

test_a_stranded_agent if {
	obstacle := {"plugin": {"backendObstacle": {"message": "m", "fix": "Do this."}}}
	each_of("sandbox.stranded", "fix", confined({}, obstacle)) == ["Do this."]
	found(obstacle) == []
}

test_the_network_is_a_step_to_an_open_gateway if {
	services := {"gateway": {"services": [{"kind": "open_gateway", "address": "", "file": "", "agent": ""}]}}
	online := graph_of(confined({"network": true}, services))
	["loopback", "gateway"] in {[step.kind, step.hub] | some step in online.nodes[0].steps}
	not "loopback" in {step.kind | some step in graph_of(confined({}, services)).nodes[0].steps}
	some worker in online.workers
	"loopback" in {step.kind | some step in worker.steps}
}

test_a_gained_network_is_wider if {
	gain := {"holder": {"kind": "agent", "id": "a"}, "path": "", "what": "network", "setting": "grants"}
	contains(each_of("access.widened", "message", {"gains": [gain]})[0], "agent a have the network")
}

test_the_hosts_browser_adds_nothing_while_the_plugin_judges_it if {
	browsing := object.union(held, {
		"sandbox": {"hostBrowser": true},
		"tools": {"layers": [layer("sandbox", ["browser"], [])]},
	})
	not "host_browser" in {given.kind | some given in graph_of(bound_by(an_entry, browsing)).nodes[0].grants}
	unhooked := bound_by(object.union(an_entry, {"unhooked": true}), browsing)
	"host_browser" in {given.kind | some given in graph_of(unhooked).nodes[0].grants}
	in_docker := bound_by(an_entry, object.union(browsing, {"sandbox": {"backend": "docker"}}))
	"host_browser" in {given.kind | some given in graph_of(in_docker).nodes[0].grants}
}
