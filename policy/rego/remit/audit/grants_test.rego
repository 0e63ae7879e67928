package remit.audit_test

import data.remit.access_test
import data.remit.audit

roaming := {"sandbox": {"mode": "off"}, "tools": {"layers": [layer("agent", ["read", "write", "exec"], [])]}}

bound_by(grants, change) := {
	"agents": [object.union_n([agent, change, {"grants": grants}])],
	"gateway": access_test.shared(["/srv/never"]),
	"containers": [],
}

an_entry := access_test.entry([], ["/srv/x"])

the_host := object.union(an_entry, {"host": true})

standing(change) := {"grants": object.union(
	{"bound": ["a"], "inDoubt": [], "mistakes": [], "obstacle": "", "reason": "why", "asInBaseline": false},
	change,
)}

each_of(code, key, change) := [item[key] | some item in findings; item.code == code] if {
	facts := object.union(sound, change)
	findings := audit.findings with input as facts
}

test_a_bound_agent_is_not_told_that_it_has_the_host if {
	every code, change in {
		"sandbox.off": roaming,
		"sandbox.exec_override": {"sandbox": {"execHost": "gateway"}},
		"tools.host": {"tools": {"layers": [layer("sandbox", ["nodes"], [])]}},
		"tools.wildcard": {"tools": {"layers": [layer("sandbox", ["*"], [])]}},
		"access.unbounded": running("acp"),
	} {
		found(bound_by(an_entry, change)) == []
		sprintf("%s agent", [code]) in found(bound_by(the_host, change))
	}
}

test_an_agent_with_no_entry_is_noted if {
	found(bound_by(access_test.no_entry, roaming)) == ["grants.unlisted agent"]
	found(bound_by(access_test.no_entry, {})) == []
}

test_the_advice_fits_how_the_grants_stand if {
	open := {"agents": [object.union(agent, roaming)]}
	contains(each_of("sandbox.off", "fix", object.union(open, standing({})))[0], "enforce them")
	contains(each_of("sandbox.off", "fix", object.union(open, standing({"inDoubt": ["a"]})))[0], "mistake")
	not contains(each_of("sandbox.off", "fix", bound_by(the_host, roaming))[0], "remit grant")
}

test_only_the_sensitive_paths_that_the_grants_leave_are_reached if {
	at_home := {"workspace": near("/h", "/h/.ssh", "credentials")}
	each_of("path.sensitive", "path", bound_by(an_entry, at_home)) == []
	each_of("path.sensitive", "path", bound_by(the_host, at_home)) == ["/h"]
	each_of("path.sensitive", "path", bound_by(access_test.entry(["/h/.ssh"], []), at_home)) == ["/h"]
	in_keys := {"workspace": near("/h/.ssh/x", "/h/.ssh", "credentials")}
	each_of("path.sensitive", "path", bound_by(an_entry, in_keys)) == ["/h/.ssh/x"]
}

stray_folders(grants, path) := each_of("card.outside_workspaces", "path", facts) if {
	facts := object.union(bound_by(grants, {}), {"cardGroups": [object.union(group, {"folder": place(path, [])})]})
}

test_grants_settle_where_a_card_may_work if {
	stray_folders(an_entry, "/srv/x") == []
	stray_folders(access_test.no_entry, "/srv/never/x") == []
	stray_folders(access_test.no_entry, "/srv/x") == ["/srv/x"]
}

test_a_file_that_nothing_enforces if {
	found(standing({})) == []
	found(standing({"obstacle": "absent", "bound": []})) == []
	every who, ids in {"agent a": ["a"], "agents a, b": ["a", "b"], "6 agents": ["a", "b", "c", "d", "e", "f"]} {
		messages := each_of("grants.unenforced", "message", standing({"obstacle": "observing", "bound": ids}))
		messages == [sprintf("the grants do not hold %s, because why", [who])]
	}
}

test_each_mistake_is_an_error if {
	each_of("grants.invalid", "severity", standing({"mistakes": ["line 2", "line 3"]})) == ["error", "error"]
}

test_a_proposal_needs_no_gateway if {
	unasked := {"plugin": {"failure": {"kind": "unasked"}}}
	found(object.union(unasked, standing({"asInBaseline": true}))) == []
	found(object.union(unasked, standing({}))) == ["plugin.not_in_force config"]
}

gain_of(change) := each_of("access.widened", "message", {"gains": [object.union(gain, change)]})[0] if {
	gain := {
		"holder": {"kind": "agent", "id": "a"}, "path": "/h", "writable": false, "via": "grant", "what": "path",
		"setting": "grants", "partly": false, "also": 0, "asIfEnforced": false,
	}
}

test_a_gain_says_how_far_it_goes if {
	startswith(gain_of({}), "agent a can read /h via")
	startswith(gain_of({"partly": true}), "agent a can read what the grants leave of /h via")
	startswith(gain_of({"also": 4}), "agent a can read /h and 4 more paths")
	startswith(gain_of({"asIfEnforced": true}), "with the grants enforced, agent a")
}
