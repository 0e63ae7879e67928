package remit.grant_test

import data.remit.access_test
import data.remit.grant

entry(read, write) := {"grants": access_test.entry(read, write)}

docker := {"sandbox": {"backend": "docker"}}

on_host := {"sandbox": {"mode": "off"}}

kept_in := {"sandbox": {"mode": "off"}, "workspaceOnly": true}

denying(tools) := {"tools": {"layers": [access_test.layer("agent", [], tools)]}}

agent(changes) := object.union_n(array.concat([access_test.agent, docker, entry([], [])], changes))

facts(agents) := {"agents": agents, "gateway": object.union(access_test.gateway, access_test.shared(["/n"]))}

standing(changes) := answer if {
	answer := grant.standings.a with input as facts([agent(changes)])
}

obstacles(changes) := {[idle.path, idle.keptOutBy] | some idle in standing(changes).idle}

test_an_entry_binds_unless_it_has_the_host if {
	standing([]).bound == true
	standing([{"grants": {"host": true}}]).bound == false
}

test_the_paths_are_those_that_the_grants_leave if {
	paths := {[given.path, given.writable] | some given in standing([on_host, entry(["/docs"], [])]).paths}
	["/docs", false] in paths
	not ["/", true] in paths
}

test_a_grant_is_idle_where_openclaw_keeps_the_agent_out if {
	docs := entry(["/docs"], [])
	obstacles([docs, on_host]) == set()
	obstacles([docs]) == {["/docs", "sandbox"]}
	obstacles([docs, {"binds": [access_test.mount(access_test.place("/docs", []))]}]) == set()
	obstacles([docs, kept_in]) == {["/docs", "workspaceOnly"]}
	obstacles([entry(["/ws/a/docs"], []), kept_in]) == set()
	obstacles([entry([], ["/docs"]), on_host, denying(["write", "apply_patch"])]) == {["/docs", "tools"]}
}

test_a_protected_path_is_named_only_if_it_is_written if {
	{found.path | some found in standing([entry([], ["/h/.ssh/keys"])]).protectedWrites} == {"/h/.ssh/keys"}
	standing([entry(["/h/.ssh"], ["/h"])]).protectedWrites == set()
}

test_a_container_holds_an_agent_only_by_itself if {
	standing([]).contained == true
	every change in [
		on_host,
		{"sandbox": {"mode": "non-main"}},
		{"sandbox": {"backend": "ssh"}},
		{"sandbox": {"execHost": "gateway"}},
		{"binds": [access_test.mount(access_test.elsewhere)]},
	] {
		standing([change]).contained == false
	}
}

offers(changes) := {[offer.to, offer.route] | some offer in found; offer.from == "a"} if {
	found := grant.offers with input as facts([agent(changes), agent([on_host, {"id": "b"}])])
}

test_offers_are_what_openclaw_permits if {
	offers([on_host]) == {["b", "sessions"]}
	offers([on_host, {"maySpawn": ["b"]}]) == {["b", "sessions"], ["b", "subagent"]}
	offers([on_host, denying(["sessions_send"])]) == set()
}

test_the_kernel_holds_an_agent_whose_sessions_all_work_in_it if {
	confined := {"sandbox": {"backend": "remit"}}
	standing([confined]).kernel == "alone"
	obstacles([confined, entry(["/docs"], ["/notes"])]) == set()
	standing([confined, {"sandbox": {"execHost": "gateway"}}]).kernel == "with the plugin"
	standing([confined, {"runtimes": [{"id": "acp"}]}]).kernel == "no"
	standing([confined, {"sandbox": {"mode": "non-main"}}]).kernel == "no"
	standing([]).kernel == "no"
}
