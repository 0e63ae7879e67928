package remit.audit_test

import data.remit.access_test
import data.remit.audit

gateway := access_test.gateway

on_host := access_test.on_host

reach_of(tools, change, settings) := result if {
	one := object.union_n([agent, {"tools": {"layers": [layer("agent", tools, [])]}}, change])
	result := audit.reach with input as object.union_n([sound, {"agents": [one]}, settings])
}

kinds(node) := {given.kind | some given in node.grants}

card_of(tools, agent_change, change) := reach_of(tools, agent_change, {"cardGroups": [one]}).cards[0] if {
	one := object.union(group, change)
}

card(change) := card_of(["read"], {}, change)

test_an_agent_has_what_any_of_its_sessions_has if {
	kinds(reach_of(["read"], {}, {}).nodes[0]) == {"workspace"}
	kinds(reach_of(["read"], {"sandbox": {"mode": "non-main"}}, {}).nodes[0]) == {"workspace", "no_sandbox"}
	"runtime" in kinds(reach_of(["read"], {"sideRuntimes": [{"id": "acp"}]}, {}).nodes[0])
	"job" in kinds(reach_of(["read"], {}, {"gateway": {"jobs": [{"name": "j", "agent": "a"}]}}).nodes[0])
	"session_override" in kinds(reach_of(["exec"], access_test.stored({"execNode": "n"}), {}).nodes[0])
}

test_a_new_card_can_name_any_folder if {
	"new card" in {node.role | some node in reach_of(["read"], on_host, {}).nodes}
	not "new card" in {node.role | some node in reach_of(["read"], {}, {}).nodes}
}

test_a_card_has_only_what_its_agents_grants_leave if {
	bound := {"grants": access_test.entry([], [])}
	cards := {"cardGroups": [object.union(group, {"folder": elsewhere})], "gateway": access_test.shared([])}
	not "card_folder" in kinds(reach_of(["read"], bound, cards).cards[0])
	"card_folder" in kinds(reach_of(["read"], {}, cards).cards[0])
}

test_cards_that_can_start if {
	card({}).hears == {"cards"}
	card({"assigned": true}).hears == {"cards", "finished"}
	card({"done": true}).hears == {"done cards"}
	not card({"folder": elsewhere}).worker
	not card({"folder": elsewhere, "authority": {"kind": "unrestricted"}}).worker
	card({"authority": {"kind": "unrestricted"}}).worker
	"unrestricted" in kinds(card({"agent": "", "authority": {"kind": "unrestricted"}}))
}

test_a_card_has_its_stored_roots_but_for_other_agents_workspaces if {
	other := object.union(agent, {"id": "b", "workspace": place("/ws/b", ["b"])})
	stamped := object.union(group, {"authority": {"roots": [own, other.workspace, elsewhere]}})
	answer := reach_of([], {}, {"agents": [agent, other], "cardGroups": [stamped]})
	{given.path | some given in answer.cards[0].grants} == {"/ws/a", "/srv/x"}
}

test_a_leaky_sandbox_takes_no_restricted_card if {
	not card_of(["nodes"], {}, {}).worker
	reach_of(["exec"], on_host, {"gateway": {"workspaceAuthority": false}}).cards[0].worker
	every change in [{"sandbox": {"execHost": "gateway"}}, on_host] {
		not card_of(["exec"], change, {}).worker
		card_of(["exec"], change, {"authority": {"kind": "none"}}).worker
	}
}

test_what_openclaw_overlooks_stops_no_card if {
	card_of(["exec"], {"elevatedFor": ["irc"]}, {}).worker
	card_of(["exec", "nod*"], {"tools": {"confined": ["exec", "nod*"]}}, {}).worker
}

test_other_containers_take_steps if {
	nodes := reach_of(["read"], {}, {"containers": [object.union(container, {"kind": "other"})]}).nodes
	[next.hub | some one in nodes; one.holder.kind == "container"; some next in one.steps] == ["instructions a"]
}

test_access_findings if {
	step := {"by": "x", "fix": "y", "setting": "tools"}
	[a, b] := [{"kind": "agent", "id": "a"}, {"kind": "config", "id": "c"}]
	edge := {"from": a, "to": b, "workers": false, "path": "/", "writable": true, "step": step}
	found({"escalations": [edge]}) == ["access.escalation agent"]
	audit.step_facts(edge) == ["x", "writing", "the whole host"]
	audit.step_facts(object.union(edge, {"path": "/srv", "writable": false})) == ["x"]
	gain := {"holder": a, "path": "/", "writable": false, "via": "bind", "what": "path", "setting": ""}
	found({"gains": [gain]}) == ["access.widened agent"]
	found({"planted": [{"card": "c", "path": "/p", "what": "a hook", "facts": []}]}) == ["git.planted card"]
	found({"planted": [{"card": "", "agent": "a", "path": "/p", "what": "a hook", "facts": []}]}) == ["git.planted agent"]
	found({"gateway": {"channels": [{"name": "irc", "setting": "s", "agent": "a"}]}}) == ["access.open_channel agent"]
}

test_spawning_lifts_workspace_only if {
	with_agent(object.union(on_host, {"tools": {"layers": [layer("agent", ["read"], [])]}})) == []
	with_agent(object.union(on_host, {"tools": {"layers": [layer("agent", ["read", "sessions_spawn"], [])]}})) != []
}

test_tool_lists if {
	one := object.union(agent, {"tools": {"layers": [layer("sandbox", ["tts", "lobster"], [])]}})
	lists := audit.tool_lists with input as {"agents": [one], "gateway": gateway}
	lists == {"a": {"tts", "lobster"}}
}

test_a_bound_agents_list_lacks_what_it_is_refused if {
	servers := [
		{"kind": "MCP server", "name": "far", "tools": ["far__*"], "onHost": false, "known": []},
		{"kind": "MCP server", "name": "near", "tools": ["near__*"], "onHost": true, "known": []},
	]
	settings := object.union_n([gateway, access_test.shared([]), {"providers": servers}])
	free := object.union(agent, {"tools": {"layers": [layer("sandbox", ["tts", "lobster", "bundle-mcp"], [])]}})
	bound := object.union(free, {"id": "b", "grants": access_test.entry([], [])})
	lists := audit.tool_lists with input as {"agents": [free, bound], "gateway": settings}
	lists == {"a": {"tts", "lobster", "near__*"}, "b": {"tts"}}
}

test_unused if {
	use := {
		"subject": {"kind": "agent", "id": "a"}, "runs": 1, "calls": 2, "tools": ["read"], "beyond": 0,
		"first": "then", "last": "then", "approved": false,
	}
	with_use := {"agents": [agent], "gateway": gateway}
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
	with_own_tools := object.union(agent, {"runtimes": [{"id": "codex"}]})
	found({"agents": [with_own_tools], "gateway": gateway, "uses": [use]}) == []
}
