package remit.audit_test

import data.remit.access_test
import data.remit.audit

place(path, owners) := access_test.place(path, owners)

near(path, item, kind) := access_test.near(path, item, kind)

own := place("/ws/a", ["a"])

elsewhere := place("/srv/x", [])

keys := near("/home/u/.ssh", "/home/u/.ssh", "credentials")

mount(source) := access_test.mount(source)

layer(name, allow, deny) := access_test.layer(name, allow, deny)

agent := object.union(access_test.agent, {
	"git": {"root": "/ws/a", "dotGit": "directory", "pointers": [], "hardLink": "", "programs": [], "problem": ""},
	"sandbox": {
		"backend": "docker", "scope": "session", "network": "none", "readOnlyRoot": true,
		"capDrop": ["ALL"], "overrides": [], "binds": [],
	},
})

group := {
	"cards": [{"id": "c"}], "agent": "a", "problem": "", "kind": "dir", "folder": own, "worktree": access_test.nowhere,
	"authority": {"kind": "restricted", "roots": [own], "writable": true}, "done": false, "assigned": false,
}

container := {
	"id": "k", "name": "box", "kind": "sandbox", "running": true, "session": "s", "serves": "worker", "agent": "a",
	"card": "c", "expectedSession": "s", "hash": "h", "expectedHash": "h", "compared": true, "settings": [],
	"mounts": [mount(own)], "network": "none", "readOnlyRoot": true, "privileged": false, "capAdd": [],
	"capDrop": ["ALL"], "sharedBy": [], "podman": false,
}

sound := {
	"config": {"path": "/s/openclaw.json", "stateDir": "/run/s", "problem": "", "boardProblem": "", "workboard": "on"},
	"agents": [agent], "unlisted": [], "gateway": gateway, "cardGroups": [group], "containers": [container],
	"boards": [{"id": "b", "problem": "", "folder": own}],
	"worktrees": [{"path": "/s/wb-c", "card": "c", "cardStatus": "running"}],
	"plugin": {
		"state": "in force", "mode": "enforce", "causes": [], "doubts": [], "ungated": [],
		"policyDigest": "p", "expectedPolicyDigest": "p",
		"configuredMode": "enforce", "disabledBy": [], "settings": [], "failure": {"kind": "", "message": ""},
		"bound": [], "gaps": [],
	},
}

found(change) := sort([sprintf("%s %s", [item.code, item.subject.kind]) | some item in findings]) if {
	facts := object.union(sound, change)
	findings := audit.findings with input as facts
}

with_agent(change) := found({"agents": [object.union(agent, change)]})

with_sandbox(change) := with_agent({"sandbox": change})

running(id) := {"runtimes": [{"id": id, "via": "a/b"}], "sideRuntimes": [], "sessions": []}

with_layers(layers) := with_agent({"tools": {"layers": layers}})

with_card(change) := found({"cardGroups": [object.union(group, change)]})

with_root(root) := with_card({"authority": {"roots": [root]}})

with_container(change) := found({"containers": [object.union(container, change)]})

with_bind(source, target) := with_agent({
	"binds": [mount(source)],
	"sandbox": {"binds": [{"spec": "b", "source": source.path, "resolved": source.path, "target": target}]},
})

test_sound if found({}) == []

test_installation if {
	found({"config": {"problem": "bad"}, "agents": []}) == ["config.invalid config"]
	found({"config": {"problem": "bad\nworse"}, "agents": []}) == ["config.invalid config", "config.invalid config"]
	found({"config": {"boardProblem": "bad"}}) == ["board.unreadable config"]
	found({"worktrees": [{"path": "/w", "card": "", "cardStatus": ""}]}) == ["worktree.leftover config"]
	found({"worktrees": [{"path": "/w", "card": "c", "cardStatus": "done"}]}) == ["worktree.leftover card"]
}

test_plugin if {
	found({"plugin": {"state": "absent"}}) == ["plugin.absent config"]
	every kind, code in {
		"unasked": "plugin.not_in_force config", "not loaded": "plugin.not_loaded config",
		"no verdicts": "plugin.broken config", "unknown version": "plugin.broken config",
	} {
		found({"plugin": {"state": "unverified", "policyDigest": "", "failure": {"kind": kind}}}) == [code]
	}
}

test_the_plugins_settings if {
	found({"plugin": {"disabledBy": ["x"]}}) == ["plugin.disabled config"]
	found({"plugin": {"disabledBy": ["x"], "failure": {"kind": "not loaded"}}}) == ["plugin.disabled config"]
	found({"plugin": {"configuredMode": "observe"}}) == ["plugin.observing config"]
	found({"plugin": {"mode": "observe"}}) == ["plugin.observing config"]
	found({"plugin": {"policyDigest": "q", "doubts": ["d"]}}) == ["plugin.out_of_step config"]
}

test_a_runner_that_skips_the_gate_matters_only_to_a_workboard if {
	skipping := {"ungated": [{"agent": "a", "model": "m", "runtime": "codex"}]}
	found({"plugin": skipping}) == ["plugin.skipped agent"]
	found({"plugin": skipping, "config": {"workboard": "unused"}}) == []
}

test_cards if {
	with_card({"problem": "bad"}) == ["card.damaged card"]
	with_card({"folder": {"absolute": false}}) == ["path.invalid card"]
	with_card({"folder": elsewhere, "authority": {"roots": [elsewhere]}}) == ["card.outside_workspaces card"]
	with_card({"authority": {"kind": "none", "roots": []}}) == ["authority.unknown card"]
	with_root(elsewhere) == ["authority.foreign_root card"]
}

test_redirected_root if {
	moved := object.union(elsewhere, {"symlinked": true})
	with_card({"folder": moved, "authority": {"roots": [moved]}}) == ["authority.redirected card"]
	with_root(object.union(keys, {"symlinked": true})) == ["path.sensitive card"]
}

test_boards if {
	found({"boards": [{"id": "b", "problem": "bad", "folder": own}]}) == ["board.damaged board"]
	found({"boards": [{"id": "b", "problem": "", "folder": elsewhere}]}) == ["board.outside_workspaces board"]
	found({"boards": [{"id": "b", "problem": "", "folder": keys}]}) == ["path.sensitive board"]
}

test_sensitive if {
	with_card({"folder": keys}) == ["path.sensitive card"]
	with_card({"folder": near("/etc/x", "/etc", "system")}) == ["path.sensitive card"]
	database := {"path": "/ws/a/db", "kind": "openclaw", "what": "db", "except": []}
	with_agent({"workspace": {"sensitive": [database]}}) == ["path.sensitive agent"]
	with_bind(keys, "/m") == ["path.sensitive agent"]
}

test_a_sandbox_may_read_its_copy_of_the_skills if {
	copy := mount(near("/run/s/sandbox/skills-workspaces/k", "/run/s/sandbox", "openclaw"))
	with_container({"compared": false, "mounts": [object.union(copy, {"writable": false})]}) == []
	with_container({"compared": false, "mounts": [copy]}) == ["path.sensitive container"]
}

test_ordinary_folders if {
	not audit.sensitive(near("/root/work", "/root", "home")) with input as sound
	run := {"path": "/run", "kind": "system", "what": "system", "except": ["/run/s"]}
	not audit.sensitive({"path": "/run/s/workspace", "sensitive": [run]})
	audit.sensitive({"path": "/run/lock", "sensitive": [run]})
}

test_overlap if {
	inner := object.union(agent, {"id": "b", "workspace": place("/ws/a/b", ["b", "a"]), "git": {"root": ""}})
	found({"agents": [agent, inner]}) == ["workspace.overlap agent"]
	first := object.union(agent, {"workspace": place("/ws/a", ["a", "b"])})
	found({"agents": [first, object.union(first, {"id": "b"})]}) == ["workspace.overlap agent"]
}

test_git if {
	with_agent({"git": {"root": "/ws", "dotGit": "none"}}) == ["git.nested agent"]
	pointers := [{"via": "commondir", "target": "/r"}]
	with_agent({"git": {"dotGit": "file", "pointers": pointers, "problem": "bad"}}) == ["git.external_metadata agent"]
	with_agent({"git": {"hardLink": ".git/config"}}) == ["git.external_metadata agent"]
	with_agent({"git": {"programs": ["core.pager in .git/config"]}}) == ["git.host_program agent"]
}

test_unsandboxed if {
	with_sandbox({"mode": "off", "network": "bridge"}) == ["sandbox.off agent"]
	with_sandbox({"mode": "non-main"}) == ["sandbox.off agent"]
	files_only := {"workspaceOnly": true, "sandbox": {"mode": "off"}}
	with_agent(files_only) == ["sandbox.off agent"]
	with_agent(object.union(files_only, {"tools": {"layers": [layer("agent", ["read", "exec"], ["ex*"])]}})) == []
}

test_write_admits_apply_patch if {
	bare := {"sandbox": {"mode": "off"}, "tools": {"core": ["write", "apply_patch"]}}
	patching := {"tools": {"layers": [layer("agent", ["write"], ["write"])]}}
	with_agent(object.union(bare, patching)) == ["sandbox.off agent"]
	neither := {"tools": {"layers": [layer("agent", ["write"], ["write", "apply_patch"])]}}
	with_agent(object.union(bare, neither)) == []
}

hidden_way_out := ["access.unbounded agent", "tools.wildcard agent"]

test_plugin_group_hides_only_plugin_tools if {
	plugins := layer("agent", ["group:plugins"], [])
	with_layers([plugins, layer("sandbox", ["read", "lobster"], [])]) == hidden_way_out
	with_layers([plugins, layer("sandbox", ["read", "browser"], [])]) == []
}

test_sandbox if {
	with_sandbox({"elevatedGlobal": "on"}) == ["sandbox.elevated agent"]
	with_sandbox({"elevatedGlobal": "on", "elevatedAgent": "off"}) == []
	with_sandbox({"execHost": "gateway"}) == ["sandbox.exec_override agent"]
	with_agent(running("code-mode")) == ["runtime.code_mode agent"]
	with_agent(running("codex")) == []
	with_sandbox({"overrides": ["x"]}) == ["sandbox.dangerous_override agent"]
	with_sandbox({"scope": "agent"}) == ["sandbox.shared agent"]
	with_sandbox({"network": "bridge"}) == ["sandbox.network agent"]
	with_sandbox({"readOnlyRoot": false}) == ["sandbox.writable_root agent"]
	with_sandbox({"capDrop": ["NET_RAW"]}) == ["sandbox.capabilities agent"]
}

test_a_way_out_counts_only_with_the_tool_that_takes_it if {
	browsing := {"tools": {"layers": [layer("sandbox", ["browser"], [])]}}
	with_agent(object.union(browsing, {"sandbox": {"hostBrowser": true}})) == ["sandbox.host_browser agent"]
	with_sandbox({"hostBrowser": true}) == []
	with_agent(object.union(browsing, {"sandbox": {"elevatedGlobal": "on", "execHost": "gateway"}})) == []
}

test_refused_commands_reach_nothing if {
	kept := object.union(on_host, {"tools": {"layers": [layer("agent", ["read", "write", "exec"], [])]}})
	with_agent(kept) == ["sandbox.off agent"]
	with_agent(object.union(kept, {"execDenied": true})) == []
}

test_binds if {
	with_bind(own, "/m") == []
	with_bind(elsewhere, "/m") == ["sandbox.unsafe_bind agent"]
	with_bind(own, "/workspace/x") == ["sandbox.unsafe_bind agent"]
	with_bind(place("", []), "") == ["sandbox.unsafe_bind agent"]
}

test_wildcards if {
	with_layers([layer("sandbox", [], ["terminal", "nodes", "plugins"])]) == hidden_way_out
	with_layers([layer("agent", ["*"], []), layer("sandbox", ["read", "browser"], [])]) == ["tools.wildcard agent"]
	with_layers([layer("agent", ["*"], []), layer("sandbox", ["read", "exec"], [])]) == []
}

test_containers if {
	with_container({"serves": "shared"}) == ["container.shared container"]
	with_container({"session": "other"}) == ["container.shared container"]
	with_container({"card": ""}) == ["container.orphan container"]
	with_container({"card": "", "serves": "none"}) == ["container.orphan container"]
	with_container({"card": "", "serves": "session", "agent": "gone"}) == ["container.orphan container"]
	with_container({"card": "", "serves": "session"}) == ["container.no_card container"]
	with_container({"hash": "old"}) == ["container.stale container"]
	with_container({"expectedSession": ""}) == ["container.stale container"]
	with_container({"settings": [{"name": "user", "live": "0", "expected": "1"}]}) == ["container.drift container"]
	with_container({"compared": false, "privileged": true}) == ["sandbox.capabilities container"]
}

test_other_containers if {
	other := {"kind": "other", "agent": "", "serves": "none", "compared": false}
	with_container(other) == ["container.neighbor container"]
	with_container(object.union(other, {"mounts": [mount(keys)]})) == ["path.sensitive container"]
	with_container(object.union(other, {"running": false})) == []
	with_container(object.union(other, {"kind": "gateway"})) == []
}

test_elevation_is_on_by_default_for_listed_senders if {
	found({"agents": [object.union(agent, {"elevatedFor": ["telegram"]})]}) == ["sandbox.elevated agent"]
}

test_host_tool_that_the_sandbox_list_names if {
	every name in ["terminal", "plugins"] {
		with_layers([layer("sandbox", ["read", name], [])]) == ["tools.host agent"]
	}
}

test_worktree_is_judged_beside_its_source if {
	found({"cardGroups": [object.union(group, {"worktree": keys})]}) == ["path.sensitive card"]
}
