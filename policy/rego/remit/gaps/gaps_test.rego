package remit.gaps_test

import data.remit.access_test
import data.remit.gaps

place(path) := access_test.place(path, [])

entry(read, write) := {"grants": access_test.entry(read, write)}

unlisted := {"grants": access_test.no_entry}

roaming := {"sandbox": {"mode": "off"}}

kept_in := {"sandbox": {"mode": "off"}, "workspaceOnly": true}

plain_session := {"key": "k", "permission": "", "sandboxMode": "", "runtimes": []}

stored(change) := {"sessions": [object.union(plain_session, change)]}

# The gaps of a sandboxed agent with an empty entry, after changes to it, to what a cure knows of it, and to the rest.
found(changes, known, rest) := answer if {
	agent := object.union_n(array.concat([access_test.agent, entry([], [])], changes))
	subject := {
		"agent": agent, "toolsKey": ["tools"], "modelsKey": ["models"], "runners": [], "containers": [], "unread": [],
		"codeMode": {"models": [], "key": ["codeMode"], "shorthand": ""}, "sessionFolders": ["/h/.oc/sandboxes"],
	}
	facts := {
		"bound": [object.union(subject, known)], "replyRoots": ["/h/.oc/media", "/h/.oc/workspace"], "copies": [],
		"gateway": object.union(access_test.gateway, access_test.shared(["/n"])),
	}
	answer := gaps.found with input as object.union(facts, rest)
}

told(changes, known, rest) := sort([trim_space(concat(" ", [gap.code, gap.path])) |
	some gap in found(changes, known, rest)
])

of_agent(changes) := told(changes, {}, {})

cures(changes, known) := {setting | some gap in found(changes, known, {}); some setting in gap.set}

grant_lines(changes) := {gap.grant | some gap in found(changes, {}, {})}

test_a_sound_agent_has_no_gap if {
	of_agent([]) == []
	of_agent([kept_in]) == []
	of_agent([unlisted]) == []
}

test_only_an_agent_that_is_plainly_bound_has_gaps if {
	of_agent([roaming, {"grants": {"host": true}}]) == []
	of_agent([roaming, {"grants": {"problem": "line 2"}}]) == []
}

test_a_reply_attaches_anything_where_read_roams if {
	of_agent([roaming]) == ["grants.media /"]
	of_agent([{"sandbox": {"mode": "non-main"}}]) == ["grants.media /"]
	of_agent([stored({"sandboxMode": "off"})]) == ["grants.media /"]
	of_agent([roaming, {"tools": {"layers": [access_test.layer("agent", [], ["read"])]}}]) == []
	of_agent([roaming, {"tools": {"layers": [access_test.layer("agent provider", [], ["read"])]}}]) == ["grants.media /"]
	of_agent([kept_in, stored({"permission": "full"})]) == ["grants.media /"]
	of_agent([kept_in, stored({"permission": "guarded"})]) == []
}

test_workspace_only_is_offered_only_where_it_takes_no_grant if {
	cures([roaming, entry(["/ws/a/docs"], [])], {}) == {{"path": ["tools", "fs", "workspaceOnly"], "value": true}}
	every change in [entry(["/docs"], []), unlisted, {"cwd": place("/work")}] {
		of_agent([roaming, change]) == ["grants.media /"]
		cures([roaming, change], {}) == set()
	}
}

test_the_media_roots_hold_what_is_not_granted if {
	first := {"gateway": {"workspaces": [{"agent": "main", "path": "/h/.oc/workspace"}]}}
	told([kept_in], {}, first) == ["grants.media /h/.oc/workspace"]
	told([roaming], {}, first) == ["grants.media /", "grants.media /h/.oc/workspace"]
	told([roaming, entry(["/docs"], [])], {}, first) == ["grants.media /"]
	told([kept_in, entry(["/h/.oc/workspace"], [])], {}, first) == []
	told([], {}, first) == []
	told([kept_in], {}, {"gateway": access_test.shared(["/ws/a/x", "/h/.oc/media/y"])}) == [
		"grants.media /h/.oc/media/y",
		"grants.media /ws/a/x",
	]
}

test_every_choice_of_another_runtime_is_a_gap if {
	of_agent([{"runtimes": [{"id": "openclaw", "via": "v"}, {"id": "code-mode", "via": "v"}]}]) == []
	acp := [{"id": "acp", "via": "v"}]
	every change in [{"runtimes": acp}, {"subagentRuntimes": acp}, {"sideRuntimes": acp}, stored({"runtimes": acp})] {
		of_agent([change]) == ["grants.runtime /"]
	}
}

test_a_harness_is_a_gap_outside_a_sandbox if {
	codex := {"runtimes": [{"id": "codex", "via": "v"}]}
	known := {"runners": [{"model": "o/m", "runtime": "codex"}]}
	told([codex], known, {}) == []
	told([kept_in, codex], known, {}) == ["grants.runtime /"]
	cures([kept_in], known) == {{"path": ["models", "o/m", "agentRuntime", "id"], "value": "openclaw"}}
	of_agent([kept_in, stored(codex)]) == ["grants.runtime /"]
}

test_code_mode_on_node_has_the_gates_cure if {
	cures([], {"codeMode": {"models": ["a/b"]}}) == {{"path": ["codeMode", "executor"], "value": "quickjs"}}
}

test_a_job_counts_for_its_own_agent if {
	told([], {}, {"gateway": {"jobs": [{"name": "j", "agent": "a"}]}}) == ["grants.job /"]
	told([], {}, {"gateway": {"jobs": [{"name": "j", "agent": "b"}]}}) == []
}

test_what_openclaw_reads_by_itself if {
	of_agent([{"memory": [place("/docs")]}]) == ["grants.memory /docs"]
	of_agent([{"memory": [place("/docs")]}, entry(["/docs"], [])]) == []
	"grants.workspace /n/ws" in of_agent([unlisted, {"workspace": place("/n/ws")}])
	of_agent([{"workspace": place("/n/ws")}]) == []
}

test_a_protected_path_is_not_written if {
	of_agent([entry([], ["/h/.ssh"])]) == ["grants.protected /h/.ssh"]
	of_agent([entry(["/h/.ssh"], ["/h"])]) == []
}

bind(path, writable) := {"source": place(path), "target": "/m", "writable": writable}

test_a_mount_that_breaks_a_grant if {
	of_agent([{"binds": [bind("/x", true)]}, entry(["/x"], [])]) == ["grants.mount /x"]
	of_agent([{"binds": [bind("/x", false)]}, entry(["/x"], [])]) == []
	of_agent([{"binds": [bind("/x", true)]}, kept_in]) == []
}

test_a_grant_is_advised_only_where_it_would_do if {
	grant_lines([{"binds": [bind("/x", true), bind("/y", false)]}]) == {["a", "--write", "/x"], ["a", "--read", "/y"]}
	grant_lines([{"binds": [bind("/h", false), bind("/h/.ssh", true)]}]) == set()
	grant_lines([{"binds": [bind("/n", false)]}, unlisted]) == set()
}

holding(mounts) := {"containers": [{"name": "box", "engine": "docker", "mounts": mounts}]}

test_a_container_keeps_its_mounts if {
	told([], holding([bind("/x", false)]), {}) == ["grants.container /x"]
	told([], holding([bind("/ws/a", true), bind("/h/.oc/sandboxes/s", true)]), {}) == []
	told([{"binds": [bind("/x", false)]}], holding([bind("/x", false)]), {}) == ["grants.mount /x"]
}

test_what_cannot_be_read_is_a_gap if {
	told([], {"unread": ["stored sessions: denied"]}, {}) == ["grants.unchecked"]
}

test_a_link_that_a_command_could_change_is_a_gap if {
	through := access_test.loose("/ws/a/data", "/data")
	told([entry(["/ws/a/data"], [])], {}, through) == ["grants.link /ws/a/data"]
	told([entry(["/data"], [])], {}, through) == []
	told([], {}, access_test.loose("/ws/a/n", "/n")) == ["grants.link /ws/a/n"]
}
