package remit.call_test

import data.remit.call

bound_with(exits) := {"bound": true, "listed": true, "unbounded": {"exits": exits}}

with_exit(kind) := bound_with([{"kind": kind, "lacks": []}])

exit_by(kind, more) := object.union({"kind": kind, "param": "p", "actions": [], "only": "", "unless": ""}, more)

option(text, more) := object.union(
	{"param": "p", "type": "string", "text": text, "runtimes": [], "runsCode": false},
	more,
)

takes(exit, options) if {
	named := {"entry": {"class": "none", "exits": [exit]}, "options": options}
	codes({"run": with_exit("elevation"), "call": named}) == {"call.unconfined"}
}

grants_for(change) := {[grant.option, grant.value] | some grant in answer.wanted} if {
	answer := call.decision with input as object.union(sound, change)
}

test_a_command_is_refused_where_it_has_a_way_out if {
	codes({"run": with_exit("no_sandbox")}) == {"call.unconfined"}
	codes({"run": with_exit("memory")}) == set()
	codes({"run": with_exit("no_sandbox"), "call": {"tool": ""}}) == set()
	codes({"run": object.union(with_exit("no_sandbox"), {"grantsProblem": "line 2"})}) == {"grants.invalid"}
}

exits_for(change) := answer.exits if answer := call.decision with input as object.union(sound, change)

test_a_refusal_names_its_exits if {
	exits_for({"run": with_exit("no_sandbox")}) == {"no_sandbox"}
	exits_for({"run": with_exit("memory")}) == set()
	exits_for({}) == set()
}

test_a_refusal_asks_for_the_least_grant if {
	grants_for({"run": with_exit("mount")}) == {["host", ""]}
	lacks := [{"path": "/a", "writable": true}, {"path": "/b", "writable": false}]
	grants_for({"run": bound_with([{"kind": "mount", "lacks": lacks}])}) == {["write", "/a"], ["read", "/b"]}
	grants_for({"run": with_exit("elevation"), "call": {"entry": {"exits": [exit_by("elevation", {})]}}}) == set()
}

test_javascript_of_a_bound_agent if {
	run := object.union(with_exit("no_sandbox"), {"sandboxed": false, "authority": open})
	codes({"run": run, "call": script}) == {"call.unconfined"}
	codes({"run": object.union(run, {"codeIsolated": true}), "call": script}) == set()
}

test_an_unknown_tool_must_be_remote if {
	run := {"bound": true, "unbounded": {"remoteTools": ["far__*"]}}
	codes({"run": run, "call": {"tool": "near__get", "entry": {"name": ""}}}) == {"call.unconfined"}
	codes({"run": run, "call": {"tool": "far__get", "entry": {"name": ""}}}) == set()
}

test_an_exit_goes_by_its_value_and_action if {
	takes(exit_by("host", {"only": "a|b"}), [option("B", {})])
	not takes(exit_by("host", {"only": "a|b"}), [option("ab", {})])
	takes(exit_by("host", {"unless": "a"}), [option("b", {})])
	not takes(exit_by("host", {"unless": "a"}), [option("a", {}), option("", {})])
	takes(exit_by("host", {"actions": ["run"]}), [option("x", {}), option("run", {"param": "action"})])
	not takes(exit_by("host", {"actions": ["run"]}), [option("x", {}), option("get", {"param": "action"})])
}

test_exits_that_go_by_what_a_value_means if {
	takes(exit_by("stored_job", {}), [option("1", {"runsCode": true})])
	not takes(exit_by("stored_job", {}), [option("1", {})])
	takes(exit_by("model", {}), [option("m", {"runtimes": ["claude-cli"]})])
	not takes(exit_by("model", {}), [option("m", {"runtimes": ["code-mode", "openclaw"]})])
	takes(exit_by("address", {}), [option("chrome://version", {})])
	not takes(exit_by("address", {}), [option("https://example.com", {})])
	takes(exit_by("elevation", {}), [option("false", {})])
	not takes(exit_by("elevation", {}), [option("false", {"type": "boolean"})])
}

test_a_search_of_a_folder_with_something_hidden if {
	searcher := {"class": "read", "exits": [exit_by("tree", {"param": ""})]}
	searching := object.union(opening("/ws/a", {}), {"entry": searcher})
	folder := object.union(held_path("/ws/a", true), {"except": ["/ws/a/keys"]})
	codes({"run": bound_with([]), "call": searching, "held": [folder]}) == {"call.unconfined"}
	codes({"run": bound_with([]), "call": searching, "held": [folder, held_path("/ws/a/keys", false)]}) == set()
}

test_the_browsers_files_are_judged_for_a_bound_agent if {
	uploading := object.union(opening("/srv/key", {}), {"entry": {"class": "browser", "roots": "host"}})
	codes({"run": bound_with([]), "call": uploading}) == {"call.outside"}
	codes({"call": uploading}) == set()
}

test_a_harness_is_refused_unless_delegation_permits_it if {
	"call.unconfined" in codes({"run": bound_with([]), "call": to({"route": "harness"})})
	codes({"run": bound_with([]), "call": to({"route": "harness", "cleared": true})}) == set()
}

test_a_command_on_the_host_is_told_how_to_get_a_sandbox if {
	change := {"run": with_exit("no_sandbox"), "shell": {"installation": "OPENCLAW_PROFILE=p ", "docker": ""}}
	answer := call.decision with input as object.union(sound, change)
	contains(answer.reasons[0].fix, "`OPENCLAW_PROFILE=p remit confine a`")
}
