package remit.access_test

import data.remit.access

guard(path, kind, except) := {"path": path, "kind": kind, "what": kind, "except": except}

shared(never) := {"grants": {
	"never": never, "stateDir": "/h/.oc", "root": place("/", []), "media": place("/h/.oc/media", []),
	"protected": [
		guard("/h", "home", ["/h"]), guard("/h/.ssh", "credentials", []), guard("/h/.oc", "openclaw", ["/h/.oc"]),
		guard("/h/.oc/remit", "openclaw", []), guard("/etc", "system", []), guard("/proc", "system", []),
	],
}}

no_entry := {
	"problem": "", "listed": false, "host": false, "network": false, "requireApproval": false,
	"read": [], "write": [], "mayAsk": [],
}

entry(read, write) := object.union(no_entry, {
	"listed": true,
	"read": [place(path, []) | some path in read],
	"write": [place(path, []) | some path in write],
})

at_home(grants) := {"sandbox": {"mode": "off"}, "workspace": place("/h/.oc/ws", ["a"]), "grants": grants}

file_tools := ["read", "write", "exec", "nodes"]

under(grants, never) := answer(file_tools, at_home(grants), {"gateway": shared(never)})

level(found, path) := "write" if {
	access.holds(found.paths, path, true)
} else := "read" if {
	access.holds(found.paths, path, false)
} else := "none"

levels_are(found, expected) if {
	{path: level(found, path) | some path, _ in expected} == expected
}

test_who_is_bound if {
	not under(no_entry, []).bound
	under(no_entry, ["/p"]).bound
	under(entry([], []), []).bound
	not under(object.union(entry([], []), {"host": true}), ["/p"]).bound
	under(object.union(no_entry, {"problem": "line 2"}), []).bound
}

test_an_entry_gives_the_workspace_and_its_grants if {
	levels_are(under(entry(["/docs"], ["/notes"]), []), {
		"/h/.oc/ws/a": "write", "/docs/a": "read", "/notes": "write", "/notes2": "none",
		"/h/.oc/media/a": "read",
	})
}

test_the_longest_path_decides if {
	levels_are(under(entry(["/h", "/h/n/old", "/h/p/docs"], ["/h/n", "/h/n/old/new"]), ["/h/p", "/h/n/old/x"]), {
		"/h/a": "read", "/h/n/a": "write", "/h/n/old/a": "read", "/h/n/old/new/a": "write", "/h/n/old/x": "none",
		"/h/p/a": "none", "/h/p/docs/a": "read",
	})
}

test_an_entry_wins_a_tie if {
	levels_are(under(entry(["/q", "/r"], ["/p", "/r"]), ["/p", "/q"]), {"/p/a": "write", "/q/a": "read", "/r": "write"})
}

test_protected_paths_are_hidden_under_a_wider_grant if {
	levels_are(under(entry([], ["/"]), []), {
		"/h/a": "write", "/h/.ssh/id": "none", "/h/.oc/remit/x": "none", "/h/.oc/other": "none", "/h/.oc/ws": "write",
		"/etc/hosts": "none",
	})
}

test_a_protected_path_can_be_granted_only_to_read if {
	levels_are(under(entry(["/etc"], ["/h/.ssh/a", "/h/.oc", "/h/.oc/other"]), []), {
		"/etc/hosts": "read", "/h/.ssh/a": "read", "/h/.oc/x": "read",
		"/h/.oc/remit/x": "none", "/h/.oc/other": "write",
	})
}

test_an_agent_with_no_entry_keeps_the_rest if {
	levels_are(under(no_entry, ["/h/p"]), {
		"/srv/a": "write", "/h/p/a": "none", "/h/.ssh": "none", "/h/.oc/remit": "none", "/h/.oc/other": "write",
		"/etc/hosts": "read", "/proc/1/environ": "none",
	})
}

test_never_spares_a_workspace_in_the_state_directory if {
	levels_are(under(no_entry, ["/"]), {"/h/.oc/ws/a": "write", "/srv": "none"})
	levels_are(under(no_entry, ["/h/.oc/ws"]), {"/h/.oc/ws/a": "none"})
}

test_grants_give_nothing_that_openclaw_does_not if {
	shut := object.union(at_home(entry([], ["/notes"])), {"workspaceOnly": true})
	levels_are(answer(file_tools, shut, {"gateway": shared([])}), {"/notes": "none", "/h/.oc/ws": "write"})
	levels_are(answer(["read"], at_home(entry([], ["/notes"])), {"gateway": shared([])}), {"/notes": "read"})
}

test_what_takes_a_subagent_is_narrowed_too if {
	shut := object.union(at_home(entry(["/notes"], [])), {"workspaceOnly": true})
	found := answer(["read", "sessions_spawn"], shut, {"gateway": shared([])})
	{given.path | some given in found.paths; given.delegated} == {"/notes", "/h/.oc/ws", "/h/.oc/media"}
}

test_a_path_is_listed_once if {
	found := [[given.path, given.kind] | some given in under(entry(["/h"], []), []).paths]
	sort(found) == [["/h", "granted"], ["/h/.oc/media", "media"], ["/h/.oc/ws", "workspace"]]
}

test_a_mistake_narrows_nothing if {
	found := under(object.union(entry([], []), {"problem": "line 2"}), [])
	found.problem == "line 2"
	level(found, "/srv") == "write"
}

granted_card(grants, folder, worktree) := answer(file_tools, at_home(grants), {
	"gateway": shared([]), "kind": "worker",
	"card": {
		"present": true, "folder": place(folder, []), "worktree": place(worktree, []),
		"authority": {"kind": "unrestricted", "roots": [], "writable": true},
	},
})

test_a_card_gives_nothing_that_the_grants_do_not if {
	levels_are(granted_card(entry(["/p"], []), "/p", ""), {"/p/a": "read"})
	levels_are(granted_card(entry([], []), "/p", ""), {"/p/a": "none"})
}

test_a_worktree_goes_with_its_source if {
	levels_are(granted_card(entry([], ["/p"]), "/p", "/h/.oc/worktrees/wb"), {"/h/.oc/worktrees/wb/a": "write"})
	levels_are(granted_card(entry([], []), "/p", "/h/.oc/worktrees/wb"), {"/h/.oc/worktrees/wb/a": "none"})
	levels_are(granted_card(entry([], ["/p"]), "/p", "/h/.ssh"), {"/h/.ssh/a": "none"})
}

test_so_does_a_sessions_worktree if {
	copied := stored({"worktree": place("/h/.oc/worktrees/s", []), "repository": "/p"})
	found := answer(file_tools, object.union(at_home(entry([], ["/p"])), copied), {"gateway": shared(["/p/key"])})
	levels_are(found, {"/h/.oc/worktrees/s/a": "write", "/h/.oc/worktrees/s/key": "none", "/h/.oc/worktrees/t": "none"})
}

test_what_passes_no_hook_is_still_held if {
	runtimes := [{"id": "code-mode", "via": "m"}, {"id": "acp", "via": "m"}]
	found := answer(file_tools, object.union(at_home(entry([], [])), {"runtimes": runtimes}), {"gateway": shared([])})
	{given.kind | some given in found.paths; given.path == "/"} == {"runtime"}
}

runs_commands(grants, never, change) if {
	"exec" in answer(file_tools, object.union({"grants": grants}, change), {"gateway": shared(never)}).tools
}

test_commands_need_a_sandbox_whose_mounts_keep_to_the_grants if {
	not runs_commands(entry([], []), [], {"sandbox": {"mode": "off"}})
	runs_commands(entry([], []), [], {})
	not runs_commands(entry([], []), ["/ws/a/secret"], {})
	not runs_commands(entry(["/srv/x"], []), [], {"binds": [mount(elsewhere)]})
	runs_commands(entry([], ["/srv"]), [], {"binds": [mount(elsewhere)]})
}

gives(grants, write) if {
	access.gives(object.union(agent, {"grants": grants}), "/p/a", write) with input.gateway as shared([])
}

test_one_path_is_given if {
	gives(entry(["/p"], []), false)
	gives(no_entry, true)
	not gives(entry(["/p"], []), true)
	access.gives_whole({"grants": no_entry}, "/p", true) with input.gateway as shared([])
}

test_a_folder_has_only_the_exceptions_inside_it if {
	limit := {"place": {"path": "/h"}, "except": ["/h/a/x", "/h/ab"]}
	access.excepted_in(limit, "/h") == limit.except
	access.excepted_in(limit, "/h/a") == ["/h/a/x"]
	access.excepted_in(limit, "/h/c") == []
}
