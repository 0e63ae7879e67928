package remit.audit_test

import data.remit.audit

gateway := {
	"tools": [{"name": name, "class": class} | some name, class in {
		"exec": "shell", "read": "read", "write": "write", "browser": "browser", "nodes": "host", "tts": "none",
		"memory_get": "memory", "sessions_send": "send", "sessions_spawn": "spawn", "automations": "schedule",
		"workboard_comment": "card", "workboard_create": "work", "workboard_reassign": "reassign",
	}],
	"classifiedPlugins": ["workboard"], "providers": [], "peerMessages": true, "peers": [], "triggers": true,
	"workspaceAuthority": true, "skills": [], "managedSkills": ["/s/skills"], "jobs": [], "channels": [],
}

reaching := object.union(agent, {
	"cwd": place("", []), "memory": [], "maySpawn": [], "execDenied": false, "runtimes": [], "sessions": [],
	"subagentRuntimes": [], "sideRuntimes": [],
	"sandbox": {"workspaceAccess": "rw", "sessionTools": "spawned", "sessionVisibility": "all"},
})

on_host := {"workspaceOnly": true, "sandbox": {"mode": "off"}}

reach_of(tools, change, settings) := result if {
	one := object.union_n([reaching, change, {"tools": {"layers": [layer("agent", tools, [])]}}])
	facts := object.union(sound, {"agents": [one], "unlisted": [], "gateway": gateway})
	result := audit.reach with input as object.union(facts, settings)
}

# What agent a has beside its workspace.
paths(tools, change, settings) := {sprintf("%s %s %s", [audit.verb(given.writable), given.path, given.via]) |
	some given in reach_of(tools, change, settings).nodes[0].grants
	given.via != "workspace"
}

hubs(tools, change, settings) := {next.hub |
	some next in reach_of(tools, change, settings).nodes[0].steps
	next.hub != "instructions a"
}

card(change, settings) := reach_of(["read"], {}, object.union(settings, {"cardGroups": [one]})).cards[0] if {
	one := object.union_n([group, {"agent": "a", "done": false}, change])
}

stored(change) := {"sessions": [object.union(
	{
		"key": "k", "execHost": "", "execNode": "", "sandboxMode": "", "permission": "",
		"root": {"path": ""}, "runtimes": [],
	},
	change,
)]}

test_file_tools if {
	paths(["read"], {"sandbox": {"mode": "off"}}, {}) == {"read / no sandbox"}
	paths(["read", "write"], on_host, {}) == set()
	paths(["exec"], on_host, {}) == {"write / no sandbox"}
	paths(["exec"], object.union(on_host, {"execDenied": true}), {}) == set()
	paths(["write"], object.union(on_host, {"cwd": elsewhere}), {}) == {"write /srv/x cwd"}
	paths(["read", "sessions_spawn"], on_host, {}) == {"read / sessions_spawn in another folder"}
	paths(["read", "sessions_spawn"], {}, {}) == set()
}

test_ways_out_of_a_sandbox if {
	paths(["exec"], {"sandbox": {"elevatedGlobal": "on"}}, {}) == {"write / elevated commands"}
	paths(["read"], {"sandbox": {"elevatedGlobal": "on"}}, {}) == set()
	paths(["exec"], {"sandbox": {"execHost": "gateway"}}, {}) == {"write / host commands"}
	paths(["nodes"], {}, {}) == {"write / host tools"}
	paths(["browser"], {"sandbox": {"hostBrowser": true}}, {}) == {"write / the host's browser (upper bound)"}
	classified := {"gateway": {"classifiedPlugins": ["memory-core"]}}
	paths(["memory-core"], {"memory": [elsewhere]}, classified) == {"read /srv/x memory"}
	paths(["read"], {}, {"gateway": {"skills": [elsewhere]}}) == {"read /srv/x skills"}
	paths(["automations"], {}, {}) == {"write / scheduled commands"}
	paths(["automations"], {}, {"gateway": {"triggers": false}}) == set()
}

test_what_cannot_be_told_is_an_upper_bound if {
	files := {"kind": "MCP server", "name": "files", "tools": ["files__*"], "onHost": true}
	paths(["bundle-mcp"], {}, {"gateway": {"providers": [files]}}) == {"write / MCP server files (upper bound)"}
	paths(["files__a"], {}, {"gateway": {"providers": [object.union(files, {"onHost": false})]}}) == set()
	paths(["*t"], {}, {"gateway": {"providers": [files]}}) == {"write / MCP server files (upper bound)"}
	paths(["tt*"], {}, {"gateway": {"providers": [files]}}) == set()
	audit.may_meet("files__", "files__read_")
	not audit.may_meet("", "workboard_")
	paths(["lobster", "tt*"], {}, {}) == {"write / tool lobster (upper bound)"}
	paths(["read"], {"runtimes": [{"id": "acp"}, {"id": "codex"}]}, {}) == {"write / runtime acp (upper bound)"}
	paths(["read"], {"runtimes": [{"id": "code-mode"}]}, {}) == {"write / Code Mode in Node (upper bound)"}
	paths(["read"], {"sideRuntimes": [{"id": "acp"}]}, {}) == {"write / runtime acp (upper bound)"}
	paths(["sessions_spawn"], {"subagentRuntimes": [{"id": "acp"}]}, {}) == {"write / runtime acp (upper bound)"}
	paths(["read"], {"subagentRuntimes": [{"id": "acp"}]}, {}) == set()
	scheduled := {"gateway": {"jobs": [{"name": "j", "agent": "a"}]}}
	paths(["read"], {}, scheduled) == {"write / the scheduled command j (upper bound)"}
}

test_stored_sessions if {
	paths(["exec"], stored({"execHost": "sandbox"}), {}) == set()
	escaped := {"write / the overrides of session k"}
	paths(["exec"], stored({"execHost": "gateway"}), {}) == escaped
	paths(["exec"], stored({"execNode": "n"}), {}) == escaped
	paths(["write"], stored({"sandboxMode": "off"}), {}) == escaped
	paths(["write"], object.union(on_host, stored({"permission": "full"})), {}) == escaped
	paths(["read"], object.union(on_host, stored({"root": elsewhere})), {}) == {"read /srv/x the overrides of session k"}
	kept := object.union(stored({"sandboxMode": "off", "root": elsewhere}), {"workspaceOnly": true})
	paths(["read"], kept, {}) == {"read /srv/x the overrides of session k"}
	paths(["read"], stored({"runtimes": [{"id": "acp"}]}), {}) == {"write / runtime acp in session k (upper bound)"}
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

test_cards_that_can_start if {
	card({}, {}).hears == {"cards"}
	card({"assigned": true}, {}).hears == {"cards", "finished"}
	card({"done": true}, {}).hears == {"done cards"}
	card({"folder": elsewhere}, {}) == {}
	card({"folder": elsewhere, "authority": {"kind": "unrestricted"}}, {}) == {}
	card({"agent": "", "authority": {"kind": "unrestricted"}}, {}).grants[0].path == "/"
}

test_a_leaky_sandbox_takes_no_restricted_card if {
	groups := [object.union(group, {"agent": "a", "done": false, "authority": {"kind": kind}}) |
		some kind in ["restricted", "none"]
	]
	roles := {"leaky": {"sandbox": {"execHost": "gateway"}}, "bare": on_host}
	every change in roles {
		[object.get(one, "role", "") | some one in reach_of(["exec"], change, {"cardGroups": groups}).cards] == ["", "worker"]
	}
}

test_other_containers_take_steps if {
	nodes := reach_of(["read"], {}, {"containers": [object.union(container, {"kind": "other"})]}).nodes
	[next.hub | some one in nodes; one.holder.kind == "container"; some next in one.steps] == ["instructions a"]
}

test_access_findings if {
	[a, b] := [{"kind": "agent", "id": "a"}, {"kind": "config", "id": "c"}]
	edge := {"from": a, "to": b, "workers": false, "path": "/", "writable": true, "step": {"by": "x", "fix": "y"}}
	found({"escalations": [edge]}) == ["access.escalation agent"]
	audit.step_facts(edge) == ["x", "writing", "the whole host"]
	audit.step_facts(object.union(edge, {"path": "/srv", "writable": false})) == ["x"]
	gain := {"holder": a, "path": "/", "writable": false, "via": "bind", "what": "path", "setting": ""}
	found({"gains": [gain]}) == ["access.widened agent"]
	found({"planted": [{"card": "c", "path": "/p", "what": "a hook", "facts": []}]}) == ["git.planted card"]
	found({"gateway": {"channels": [{"name": "irc", "setting": "s", "agent": "a"}]}}) == ["access.open_channel agent"]
}

test_spawning_lifts_workspace_only if {
	files := object.union(on_host, {"tools": {"core": ["read"]}})
	with_agent(object.union(files, {"tools": {"layers": [layer("agent", ["read"], [])]}})) == []
	with_agent(object.union(files, {"tools": {"layers": [layer("agent", ["read", "sessions_spawn"], [])]}})) != []
}

test_tool_lists if {
	one := object.union(reaching, {"tools": {"layers": [layer("sandbox", ["tts", "lobster"], [])]}})
	lists := audit.tool_lists with input as {"agents": [one], "gateway": gateway}
	lists == {"a": {"tts", "lobster"}}
}

test_unused if {
	use := {
		"subject": {"kind": "agent", "id": "a"}, "runs": 1, "calls": 2, "tools": ["read"], "beyond": 0,
		"first": "then", "last": "then", "approved": false,
	}
	with_use := {"agents": [reaching], "gateway": gateway}
	every change, want in {
		{}: ["access.unused agent"],
		{"runs": 2, "calls": 1}: ["access.unused agent"],
		{"tools": ["read", "exec"]}: [],
		{"tools": ["read", "process"]}: [],
		{"tools": ["read", "(others)"]}: [],
		{"approved": true}: [],
		{"subject": {"kind": "card"}}: ["access.unused card"],
		{"subject": {"kind": "card"}, "beyond": 1}: [],
	} {
		found(object.union(with_use, {"uses": [object.union(use, change)]})) == want
	}
	with_own_tools := object.union(reaching, {"runtimes": [{"id": "codex"}]})
	found({"agents": [with_own_tools], "gateway": gateway, "uses": [use]}) == []
}
