package remit.access_test

import data.remit.access

bound_in(change, settings) := answer(
	["*"],
	object.union({"grants": entry(["/docs"], [])}, change),
	{"gateway": object.union(shared(["/srv/keys"]), settings)},
)

exits_in(change) := {exit.kind: exit.lacks | some exit in bound_in(change, {}).unbounded.exits}

keeps_commands(change) if "exec" in bound_in(change, {}).tools

session_with(change) := {"sessions": [object.union(
	{"key": "k", "execHost": "", "execNode": "", "sandboxMode": "", "permission": "", "root": nowhere, "runtimes": []},
	change,
)]}

test_a_sessions_own_folder_is_a_mount_too if {
	"mount" in object.keys(exits_in(session_with({"workspace": "/srv/x"})))
	not "mount" in object.keys(exits_in(session_with({"workspace": "/ws/a/sub"})))
	copied := {"workspace": "/h/.oc/worktrees/s", "worktree": place("/h/.oc/worktrees/s", []), "repository": "/ws/a"}
	not "mount" in object.keys(exits_in(session_with(copied)))
}

test_a_session_is_told_what_it_loses if {
	found := bound_in({"sandbox": {"mode": "off"}}, {})
	object.keys(found.lost) == {"exec", "process", "terminal", "nodes", "plugins"}
	found.lost.exec == access.exit_words.no_sandbox
	found.tools & object.keys(found.lost) == set()
	bound_in({"grants": object.union(no_entry, {"listed": true, "host": true})}, {}).lost == {}
}

test_a_sandbox_keeps_commands_unless_they_have_a_way_out if {
	keeps_commands({"sandbox": {"backend": "podman"}, "runtimes": [{"id": "code-mode"}]})
	keeps_commands(session_with({"execHost": "sandbox"}))
	not keeps_commands({"sandbox": {"backend": "ssh"}})
	not keeps_commands({"sandbox": {"execHost": "gateway"}})
	not keeps_commands({"runtimes": [{"id": "claude-cli"}]})
	not keeps_commands({"binds": [mount(elsewhere)]})
	not keeps_commands(session_with({"execNode": "mac"}))
	not keeps_commands(session_with({"runtimes": [{"id": "claude-cli"}]}))
}

test_a_session_that_left_its_sandbox_is_judged_on_the_host if {
	found := bound_in(session_with({"sandboxMode": "off"}), {})
	not found.sandboxed
	not "exec" in found.tools
}

test_a_refused_command_gives_no_path if {
	not access.holds(bound_in(session_with({"execHost": "gateway"}), {}).paths, "/docs", false)
}

test_a_grant_is_proposed_only_where_it_would_help if {
	exits_in({"binds": [mount(elsewhere)]}).mount == {{"path": "/srv/x", "writable": true}}
	exits_in({"binds": [mount(place("/srv", []))]}).mount == set()
	exits_in({"memory": [elsewhere, place("/docs", [])]}).memory == {{"path": "/srv/x", "writable": false}}
}

test_elevation_is_open_where_a_sender_has_it if {
	exits_in({"elevatedFor": ["webchat"]}).elevation
	not exits_in({"elevatedFor": ["webchat"], "sandbox": {"elevatedAgent": "off"}}).elevation
	not exits_in({"sandbox": {"elevatedGlobal": "on"}}).elevation
}

test_the_tools_of_servers_and_plugins if {
	wiki := tool("wiki_get", "memory", {"exits": [{"kind": "wiki", "param": ""}]})
	sources := [
		{"kind": "MCP server", "name": "far", "tools": ["far__*"], "onHost": false, "known": []},
		{"kind": "MCP server", "name": "near", "tools": ["near__*"], "onHost": true, "known": []},
		{"kind": "plugin", "name": "wiki", "tools": ["wiki_get", "wiki_new"], "onHost": true, "known": [wiki]},
	]
	host_tools := {"nodes", "plugins", "terminal"}
	object.keys(bound_in({}, {"providers": sources}).lost) - host_tools == {"near__*", "wiki_new"}
	bound_in({}, {"providers": sources, "wiki": [{"path": "/srv", "writable": false}]}).lost.wiki_get
}
