package remit.access_test

import data.remit.access

on_remit(grants) := object.union(at_home(grants), {"sandbox": {"mode": "all", "backend": "remit"}})

programs := ["/h/.cargo/bin", "/h/sdk/node", "/usr/bin/git", "/usr/share/tool"]

host_guards := [
	guard("/h/.cargo", "credentials", []), guard("/h/.cargo/bin", "credentials", []), guard("/h/sdk/node", "openclaw", []),
	guard("/usr/bin", "system", []), guard("/usr/bin/git", "openclaw", []), guard("/usr/share/tool", "openclaw", []),
	guard("/etc/tls.key", "openclaw", []), guard("/bin", "system", []), guard("/h/.oc/ws/hooks/on", "openclaw", []),
]

wall_gateway(never) := object.union(gateway, {"grants": object.union(base, more)}) if {
	base := shared(never).grants
	more := {"protected": array.concat(base.protected, host_guards), "programs": programs}
}

sandbox_of(change, never, settings) := found if {
	facts := {
		"kind": "main", "agent": allowed(file_tools, change), "card": {"present": false}, "gateway": wall_gateway(never),
		"own": {"work": "/h/.oc/ws", "workSpelling": "/h/.oc/ws", "tmp": "/c/tmp", "home": "/c/home", "provided": []},
		"system": {"paths": ["/etc", "/usr"], "links": [{"path": "/bin", "target": "/usr/bin"}], "secrets": ["/etc/shadow"]},
		"worksInCopy": false, "gitFiles": [],
	}
	found := access.walls with input as object.union(facts, settings)
}

mount_of(found, path) := mount if {
	longest := max([over.path | some over in found.mounts; access.covers(over.path, path)])
	some mount in found.mounts
	mount.path == longest
} else := {"access": "none", "ifAbsent": "skip"}

walls_are(found, expected) if {
	{path: mount_of(found, path).access | some path, _ in expected} == expected
}

test_a_sandbox_has_the_grants_the_system_and_its_own_folders if {
	found := sandbox_of(on_remit(entry(["/docs"], ["/notes"])), [], {})
	walls_are(found, {
		"/h/.oc/ws/a": "write", "/docs/a": "read", "/notes/a": "write", "/h/a": "none", "/usr/bin/git": "read",
		"/etc/passwd": "read", "/etc/shadow": "hidden", "/etc/tls.key": "hidden", "/usr/share/tool": "read",
	})
	mount_of(found, "/tmp/a").source == "/c/tmp"
	found.links == [{"path": "/bin", "target": "/usr/bin"}]
	not found.network
}

test_a_home_keeps_its_secrets_and_lends_its_programs if {
	found := sandbox_of(on_remit(entry(["/h"], [])), ["/h/later", "/usr/bin/curl"], {})
	walls_are(found, {
		"/h/a": "read", "/h/.ssh/id": "hidden", "/h/.oc/remit": "hidden", "/h/later/a": "hidden", "/h/.oc/ws": "write",
		"/h/.cargo/credentials": "hidden", "/h/.cargo/bin/cargo": "read", "/usr/bin/curl": "hidden",
	})
	mount_of(found, "/h/sdk/node").path == "/h"
	walls_are(sandbox_of(on_remit(entry(["/h"], [])), ["/h/sdk"], {}), {"/h/sdk/node": "hidden"})
}

test_a_grant_of_everything_changes_no_program if {
	walls_are(sandbox_of(on_remit(entry([], ["/"])), [], {}), {
		"/h/a": "write", "/h/sdk/node": "read", "/usr/bin/git": "read",
		"/etc/passwd": "read", "/h/.ssh": "hidden",
	})
}

test_what_is_absent_cannot_be_made if {
	found := sandbox_of(on_remit(entry([], ["/h"])), ["/h/later", "/h/.ssh"], {})
	expected := {"/h/later": "reserve", "/h/.ssh": "freeze", "/h/.oc/ws/hooks/on": "reserve", "/h": "skip"}
	{path: mount_of(found, path).ifAbsent | some path, _ in expected} == expected
}

test_only_an_entry_gives_more_than_the_workspace if {
	wide := object.union(entry(["/docs"], []), {"network": true})
	sandbox_of(on_remit(wide), [], {}).network
	every grants in [no_entry, object.union(wide, {"host": true})] {
		found := sandbox_of(on_remit(grants), [], {})
		walls_are(found, {"/h/.oc/ws/a": "write", "/docs": "none", "/h/.oc/ws/hooks/on": "hidden"})
		not found.network
	}
}

test_no_sandbox_is_made_in_doubt_or_for_a_restricted_card if {
	broken := sandbox_of(on_remit(object.union(entry([], []), {"problem": "line 2"})), [], {})
	broken.problem == "line 2"
	broken.mounts == []
	restricted := {"present": true, "folder": nowhere, "worktree": nowhere, "authority": {"kind": "restricted"}}
	sandbox_of(on_remit(entry([], [])), [], {"card": restricted}).mounts == []
}

test_a_worktree_goes_with_its_source if {
	copy := {"present": true, "worktree": place("/h/.oc/worktrees/w", []), "authority": {"kind": "unrestricted"}}
	every source, expected in {"/code": "write", "/other": "none"} {
		card := object.union(copy, {"folder": place(source, [])})
		walls_are(sandbox_of(on_remit(entry([], ["/code"])), [], {"card": card}), {"/h/.oc/worktrees/w/a": expected})
	}
}

test_workspace_access_holds if {
	copy := {"worksInCopy": true, "own": {"work": "/h/.oc/sandboxes/a"}}
	every setting, expected in {"ro": ["read", "read"], "none": ["none", "write"]} {
		change := object.union(on_remit(entry([], [])), {"sandbox": {"workspaceAccess": setting}})
		walls_are(sandbox_of(change, [], copy), {"/h/.oc/ws/a": expected[0], "/h/.oc/sandboxes/a/b": expected[1]})
	}
}

test_git_files_are_guarded_only_where_they_could_be_written if {
	files := [{"path": path, "folder": endswith(path, "hooks")} |
		some path in ["/n/.git/hooks", "/n/.git/config", "/n/x/.git/config", "/other/.git/config", "/tmp/a", "/f"]
	]
	found := sandbox_of(on_remit(entry([], ["/n", "/f"])), ["/n/x"], {"gitFiles": files})
	{mount.path: mount.ifAbsent | some mount in found.mounts; mount.kind == "git"} == {
		"/n/.git/hooks": "reserve", "/n/.git/config": "skip",
		"/f": "skip",
	}
}

test_provided_folders_bring_back_nothing_hidden if {
	provided := [
		{"path": "/h/.oc/ws/skills", "target": "/h/.oc/ws/skills"},
		{"path": "/h/.oc/ws/.openclaw/skills", "target": "/h/.oc/sandbox/s"},
	]
	own := {"own": {"provided": provided}}
	walls_are(sandbox_of(on_remit(entry([], [])), [], own), {
		"/h/.oc/ws/skills/a": "read",
		"/h/.oc/ws/.openclaw/skills/a": "read",
	})
	walls_are(sandbox_of(on_remit(entry([], [])), ["/h/.oc/ws/skills"], own), {"/h/.oc/ws/skills/a": "hidden"})
}

test_never_hides_what_is_provided_from_elsewhere if {
	own := {"own": {"provided": [{"path": "/h/npm/docs", "target": "/h/npm/docs"}]}}
	walls_are(sandbox_of(on_remit(entry([], [])), [], own), {"/h/npm/docs/a": "read", "/h/npm/a": "none"})
	walls_are(sandbox_of(on_remit(entry([], [])), ["/h/npm"], own), {"/h/npm/docs/a": "none"})
}

test_other_spellings_become_links if {
	linked := object.union(place("/data", []), {"stored": "/h/data", "symlinked": true})
	grants := object.union(entry([], []), {"read": [linked]})
	found := sandbox_of(on_remit(grants), [], {"own": {"workSpelling": "/w"}})
	{link.path: link.target | some link in found.links} == {"/bin": "/usr/bin", "/h/data": "/data", "/w": "/h/.oc/ws"}
}

test_a_confined_session_keeps_its_commands_and_holds_its_grants if {
	change := object.union(on_remit(entry(["/docs"], ["/notes"])), {"binds": [mount(elsewhere)]})
	found := answer(file_tools, change, {"gateway": shared([])})
	"exec" in found.tools
	levels_are(found, {"/h/.oc/ws/a": "write", "/docs/a": "read", "/notes": "write", "/srv/x": "none", "/h": "none"})
}

loose(stored, path) := {"gateway": {"grants": {"looseLinks": [link]}}} if {
	link := {"stored": stored, "path": path, "link": stored, "writer": "a"}
}

test_a_link_that_a_command_could_change_gives_nothing if {
	linked := object.union(place("/data", []), {"stored": "/h/.oc/ws/data"})
	change := on_remit(object.union(entry([], []), {"read": [linked]}))
	walls_are(sandbox_of(change, [], {}), {"/data": "read"})
	walls_are(sandbox_of(change, [], loose("/h/.oc/ws/data", "/data")), {"/data": "none", "/h/.oc/ws": "write"})
	sandbox_of(change, [], loose("/h/.oc/ws", "/h/.oc/ws")).mounts == []
}

test_the_link_of_a_never_stays_where_it_hides_something if {
	link := loose("/h/.oc/ws/key", "/h/key")
	walls_are(sandbox_of(on_remit(entry(["/h"], [])), ["/h/key"], link), {"/h/.oc/ws/key": "read", "/h/key": "hidden"})
	walls_are(sandbox_of(on_remit(entry([], [])), ["/h/key"], link), {"/h/.oc/ws/key": "write"})
}
