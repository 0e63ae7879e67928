package remit.access_test

import data.remit.access

place(path, owners) := {
	"path": path, "stored": path, "absolute": true, "symlinked": false,
	"inWorkspaceOf": owners, "aboveWorkspaceOf": [], "sensitive": [],
}

near(path, item, kind) := object.union(place(path, []), {"sensitive": [found]}) if {
	found := {"path": item, "kind": kind, "what": kind, "except": [item | kind == "home"]}
}

own := place("/ws/a", ["a"])

elsewhere := place("/srv/x", [])

nowhere := place("", [])

mount(source) := {"source": source, "target": "/m", "writable": true}

layer(name, allow, deny) := {"name": name, "allow": allow, "asks": allow, "deny": deny, "size": count(allow)}

tool(name, class, more) := object.union(
	{"name": name, "class": class, "plugin": "", "optional": false, "roots": "none", "restsOn": "", "reopens": false},
	more,
)

board_tool(name, class) := tool(name, class, {"plugin": "workboard", "optional": true, "reopens": class == "reassign"})

gateway := {
	"tools": [
		tool("exec", "shell", {"roots": "host"}), tool("process", "none", {"restsOn": "exec"}),
		tool("read", "read", {"roots": "files"}), tool("write", "write", {"roots": "files"}),
		tool("apply_patch", "write", {"roots": "files"}), tool("pdf", "read", {"roots": "media"}),
		tool("browser", "browser", {}), tool("nodes", "host", {}), tool("plugins", "host", {}), tool("tts", "none", {}),
		tool("terminal", "host", {"restsOn": "exec"}), tool("memory_get", "memory", {"plugin": "memory-core"}),
		tool("sessions_send", "send", {}), tool("sessions_spawn", "spawn", {}), tool("automations", "schedule", {}),
		board_tool("workboard_comment", "card"),
		object.union(board_tool("workboard_create", "work"), {"options": ["status"]}),
		board_tool("workboard_reassign", "reassign"), board_tool("workboard_block", "none"),
	],
	"classifiedPlugins": ["workboard", "memory-core"], "providers": [], "peerMessages": true, "peers": [],
	"triggers": true, "workspaceAuthority": true, "skills": [], "managedSkills": ["/s/skills"], "jobs": [],
	"channels": [], "mediaRoots": [place("/s/media", [])], "workspaces": [{"agent": "a", "path": "/ws/a"}],
}

agent := {
	"id": "a", "workspace": own, "workspaceOnly": false, "binds": [], "elevatedFor": [], "cwd": nowhere,
	"memory": [], "maySpawn": [], "execDenied": false,
	"runtimes": [], "subagentRuntimes": [], "sideRuntimes": [], "sessions": [],
	"tools": {
		"core": ["read", "exec", "browser"], "confined": ["read", "exec"], "workboard": [],
		"layers": [layer("sandbox", ["read", "exec"], [])],
	},
	"sandbox": {
		"mode": "all", "workspaceAccess": "rw", "elevatedGlobal": "unset", "elevatedAgent": "unset", "execHost": "auto",
		"hostBrowser": false, "sessionTools": "spawned", "sessionVisibility": "all",
	},
}

on_host := {"workspaceOnly": true, "sandbox": {"mode": "off"}}

allowed(tools, change) := object.union_n([agent, {"tools": {"layers": [layer("agent", tools, [])]}}, change])

answer(tools, change, settings) := found if {
	facts := {"kind": "main", "agent": allowed(tools, change), "card": {"present": false}, "gateway": gateway}
	found := access.session with input as object.union(facts, settings)
}

verb(true) := "write"

verb(false) := "read"

# What the session has beside its workspace.
paths(tools, change, settings) := {sprintf("%s %s %s", [verb(given.writable), given.path, given.via]) |
	some given in answer(tools, change, settings).paths
	given.kind != "workspace"
}

test_only_the_main_session_leaves_a_non_main_sandbox if {
	every kind, sandboxed in {"main": false, "chat": true, "worker": true} {
		answer(["read"], {"sandbox": {"mode": "non-main"}}, {"kind": kind}).sandboxed == sandboxed
		answer(["read"], {}, {"kind": kind}).sandboxed
		not answer(["read"], on_host, {"kind": kind}).sandboxed
	}
}

test_holding_a_path if {
	held := answer(["read"], {}, {}).paths
	access.holds(held, "/ws/a/notes", false)
	not access.holds(held, "/ws/a/notes", true)
	not access.holds(held, "/ws/ab", false)
	access.holds(answer(["write"], {}, {}).paths, "/ws/a/notes", true)
	not access.holds(answer(["write"], {"sandbox": {"workspaceAccess": "ro"}}, {}).paths, "/ws/a", true)
}
