package remit.call_test

outside := {"call.outside"}

opened(path, change) := codes({"call": opening(path, change)})

test_a_path_must_be_held if {
	opened("/ws/a/notes", {}) == set()
	opened("/ws/ab", {}) == outside
}

test_a_write_needs_a_writable_path if {
	opened("/docs/a", {}) == set()
	opened("/docs/a", {"written": true}) == outside
}

test_only_what_is_opened_on_the_host_is_judged if opened("/tmp/x", {"opened": false, "written": true}) == set()

test_skills_and_attachments_may_be_read_only if {
	every given in [{"inSkill": true}, {"attached": true}] {
		opened("/opt/x", given) == set()
		opened("/opt/x", object.union(given, {"written": true})) == outside
	}
}

test_the_whole_host_has_every_drive if {
	codes({"held": [held_path("/", true)], "call": opening("D:/notes", {"written": true})}) == set()
	codes({"held": [held_path("/", false)], "call": opening("D:/notes", {"written": true})}) == outside
}

test_what_takes_a_subagent_is_not_the_sessions_own if {
	delegated := object.union(held_path("/", true), {"delegated": true})
	codes({"held": [delegated], "call": opening("/srv/x", {})}) == outside
}

test_a_paired_machines_path_is_not_the_hosts if {
	codes({"call": object.union(opening("/srv/x", {}), {"entry": {"roots": "host"}})}) == set()
	codes({"call": object.union(opening("/srv/x", {}), {"entry": {"roots": "media"}})}) == outside
}

test_nothing_is_outside_while_the_config_does_not_load if {
	denied := {"held": [], "call": opening("/ws/a/x", {}), "verdict": {"allow": false, "codes": ["config.invalid"]}}
	codes(denied) == {"config.invalid"}
}

bound := {"run": {"bound": true, "listed": true, "sandboxed": false}}

bound_opens(path, change) := codes(object.union(bound, {"call": opening(path, change)}))

wanted(path, change, facts) := found if {
	asked := object.union_n([sound, bound, {"call": opening(path, change)}, facts])
	found := data.remit.call.decision.wanted with input as asked
}

want(option, value) := {{"option": option, "value": value, "keep": false}}

guard(path, kind, except) := {"protected": [{"path": path, "kind": kind, "what": "", "except": except}]}

test_what_is_excepted_is_not_held if {
	held := {"held": [object.union(held_path("/h", true), {"except": ["/h/p", "/h/d/f"]})]}
	codes(object.union(held, {"call": opening("/h/p/a", {})})) == outside
	codes(object.union(held, {"call": opening("/h/pa", {})})) == set()
	wanted("/h/d/f", {}, held) == want("read", "/h/d/f")
}

test_a_bound_agent_reads_only_installed_skills if {
	bound_opens("/opt/x", {"inSkill": true}) == outside
	bound_opens("/opt/x", {"inSkill": true, "inInstalledSkill": true}) == set()
	bound_opens("/opt/x", {"inSkill": true, "inInstalledSkill": true, "never": ["/opt"]}) == outside
}

test_a_bound_agent_reads_the_manual_unless_never_has_it if {
	bound_opens("/opt/x", {"manual": "/opt"}) == set()
	bound_opens("/opt/x", {"manual": "/opt", "written": true}) == outside
	bound_opens("/opt/x", {"manual": "/opt", "never": ["/opt"]}) == outside
}

test_a_folder_that_looks_like_the_manual_keeps_its_secrets if {
	secret := {"path": "/opt/docs/keys", "kind": "credentials", "what": "keys", "except": []}
	bound_opens("/opt/docs/keys/x", {"manual": "/opt/docs", "protected": [secret]}) != set()

	around := object.union(secret, {"path": "/opt", "kind": "openclaw"})
	bound_opens("/opt/docs/x", {"manual": "/opt/docs", "protected": [around]}) == set()
}

test_what_passes_no_hook_gives_a_bound_agents_tools_nothing if {
	by_runtime := {"held": [object.union(held_path("/", true), {"kind": "runtime"})], "call": opening("/srv/x", {})}
	codes(object.union(by_runtime, bound)) == outside
	codes(by_runtime) == set()
}

test_a_bound_agent_asks_for_the_folder if {
	wanted("/srv/x/a", {}, {}) == want("read", "/srv/x")
	wanted("/srv/x/a", {"written": true}, {}) == want("write", "/srv/x")
	wanted("/h/x/a", guard("/h", "home", ["/h"]), {}) == want("read", "/h/x")
	wanted("/srv/x/a", {}, {"run": {"listed": false}}) == {{"option": "read", "value": "/srv/x", "keep": true}}
	wanted("/srv/x/a", {}, {"run": {"bound": false}}) == set()
}

test_it_asks_for_the_file_where_the_folder_is_too_much if {
	wanted("/a", {"folder": "/"}, {}) == want("read", "/a")
	wanted("/srv/a", {"never": ["/srv/a"]}, {}) == want("read", "/srv/a")
	wanted("/h/a", guard("/h", "home", ["/h"]), {}) == want("read", "/h/a")
	wanted("/h/.ssh/id", guard("/h/.ssh", "credentials", []), {}) == want("read", "/h/.ssh/id")
}

test_no_grant_writes_a_protected_path if {
	writing := object.union(guard("/h/.ssh", "credentials", []), {"written": true})
	bound_opens("/h/.ssh/id", writing) == outside
	wanted("/h/.ssh/id", writing, {}) == set()
}

test_a_name_through_a_process_is_refused if {
	bound_opens("/proc/self/fd/9", {"opened": false}) == outside
	bound_opens("/ws/a/proc/self/fd/9", {}) == set()
}

test_a_mistake_in_the_grants_refuses_all_but_reports if {
	mistaken := {"run": {"bound": true, "grantsProblem": "line 2"}}
	codes(object.union(mistaken, {"call": opening("/srv/x", {})})) == {"grants.invalid"}
	codes(object.union(mistaken, {"call": {"card": "c", "entry": {"reports": true}}})) == set()
}

test_the_systems_files_may_only_be_read if {
	codes({"call": opening("/usr/include/stdio.h", {"system": true})}) == set()
	codes({"call": opening("/usr/include/stdio.h", {"system": true, "written": true})}) == {"call.outside"}
	codes({"call": opening("/usr/include/stdio.h", {})}) == {"call.outside"}
}
