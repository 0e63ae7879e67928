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

shared_by_all := {"protected": [], "stateDir": "/s", "root": place("/", []), "media": place("/s/media", [])}

bound_by(entry, never) := {
	"agent": {"grants": object.union({"problem": "", "host": false, "read": [], "write": [], "mayAsk": []}, entry)},
	"gateway": {"grants": object.union(shared_by_all, {"never": never})},
}

test_a_bound_agent_has_steps_only_to_itself_and_to_those_that_it_may_ask if {
	tools := ["sessions_send", "workboard_comment"]
	hubs(tools, on_host, bound_by({"listed": true}, [])) == {"sessions of a"}
	asking := bound_by({"listed": true, "mayAsk": ["b"]}, [])
	{next.hub | some next in answer(tools, on_host, asking).steps; next.granted} == {"sessions of b", "cards of b"}
	card := {"present": true, "folder": nowhere, "worktree": nowhere, "authority": {"kind": "none"}}
	hubs(tools, on_host, object.union(asking, {"card": card})) == {"sessions of b", "cards of b"}
}

test_nobody_writes_instructions_that_the_grants_hide if {
	roaming := {"sandbox": {"mode": "off"}}
	team := {"gateway": {"workspaces": [{"agent": "b", "path": "/srv/x/b"}, {"agent": "c", "path": "/srv/x/c"}]}}
	above := object.union(elsewhere, {"aboveWorkspaceOf": ["b", "c"]})
	granted := bound_by({"listed": true, "write": [above]}, ["/srv/x/b"])
	hubs(["write"], roaming, object.union(granted, team)) == {"instructions c"}
	hubs(["write"], roaming, object.union(bound_by({"listed": false}, ["/srv/x/b"]), team)) == set()
}

test_nor_what_the_host_loads if {
	roaming := {"sandbox": {"mode": "off"}}
	every item, kind in {"/h": "home", "/h/p": "openclaw"} {
		entry := {"listed": true, "write": [near("/h", item, kind)]}
		hubs(["write"], roaming, bound_by(entry, ["/h/p"])) == set()
		hubs(["write"], roaming, bound_by(entry, [])) == {"gateway"}
	}
}
