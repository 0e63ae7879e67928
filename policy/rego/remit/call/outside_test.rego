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
