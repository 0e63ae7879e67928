package remit.access_test

hubs(tools, change, settings) := {next.hub |
	some next in answer(tools, change, settings).steps
	next.hub != "instructions a"
}

test_messages if {
	hubs(["sessions_send"], on_host, {}) == {"sessions"}
	hubs(["sessions_send"], on_host, {"gateway": {"peers": ["a*"]}}) == {"sessions"}
	hubs(["sessions_send"], on_host, {"gateway": {"peers": ["b"]}}) == set()
	hubs(["sessions_send"], on_host, {"gateway": {"peerMessages": false}}) == set()
	hubs(["sessions_send"], {}, {}) == set()
	hubs(["sessions_send"], {"sandbox": {"sessionTools": "all"}}, {}) == {"sessions"}
	hubs(["sessions_send"], {"sandbox": {"sessionTools": "all", "sessionVisibility": "agent"}}, {}) == set()
}

test_spawning if {
	hubs(["read", "sessions_spawn"], {"maySpawn": ["b"]}, {}) == {"spawn true b"}
	hubs(["sessions_spawn"], {"maySpawn": ["b"]}, {}) == set()
}

test_board_tools if {
	hubs(["workboard"], {}, {}) == {"cards", "done cards", "finished", "reassign"}
	hubs(["workboard_create"], {"sandbox": {"mode": "off"}}, {}) == {"finished", "work"}
	hubs(["workboard_create"], on_host, {}) == {"finished"}
	hubs(["workboard_create"], {}, {"gateway": {"workspaceAuthority": false}}) == {"finished", "work"}
	hubs(["workboard_comment"], {}, {}) == {"cards"}
	not "cards" in hubs([], {}, {})
}

test_writing_what_others_load if {
	above := object.union(elsewhere, {"aboveWorkspaceOf": ["b"]})
	hubs(["read"], {"binds": [mount(above)]}, {}) == {"instructions b"}
	hubs(["read"], {"binds": [object.union(mount(above), {"writable": false})]}, {}) == set()
	hubs(["read"], {"binds": [mount(near("/s/skills", "/s/skills", "openclaw"))]}, {}) == {"skills"}
	hubs(["read"], {"binds": [mount(near("/s/hooks", "/s/hooks", "openclaw"))]}, {}) == {"gateway"}
}
