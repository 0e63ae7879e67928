package remit.delegation_test

import data.remit.access
import data.remit.access_test
import data.remit.delegation

place(path) := access_test.place(path, [])

no_grants := {"problem": "", "listed": false, "host": false, "read": [], "write": [], "mayAsk": []}

# An agent that is sandboxed in its own workspace, unless it is changed.
agent(id, tools, change) := access_test.allowed(tools, object.union(
	{"id": id, "workspace": place(concat("/", ["/ws", id])), "grants": no_grants},
	change,
))

files := ["read", "write"]

talking := ["read", "write", "sessions_send", "sessions_spawn", "workboard_comment"]

roaming := {"sandbox": {"mode": "off"}}

# One on the host that is bound to its workspace and to all of /ws/team.
bound(id, asks) := agent(id, talking, object.union(roaming, {
	"workspace": place(concat("/", ["/ws/team", id])),
	"grants": {"listed": true, "write": [place("/ws/team")], "mayAsk": asks},
}))

card(folder, roots) := {
	"present": true, "folder": place(folder), "worktree": place(""),
	"authority": {"kind": "restricted", "roots": [place(root) | some root in roots], "writable": true},
}

open_card(folder) := object.union(card(folder, []), {"authority": {"kind": "unrestricted"}})

gateway := object.union(access_test.gateway, access_test.bound_by({}, []).gateway)

answer(giver, others, target, change) := found if {
	facts := {
		"kind": "main", "agent": giver, "card": {"present": false}, "gateway": gateway,
		"target": object.union({"agent": "b", "route": "sessions", "steered": false}, target),
		"folder": place(""), "everyone": true, "agents": array.concat([giver], others), "cards": [],
	}
	changed := object.union(facts, change)
	held := access.session.paths with input as changed
	found := delegation.answer with input as object.union(changed, {"held": held})
}

on_cards(own, other) := {"kind": "worker", "card": own, "targetCard": other}

to_card(id) := {"agent": id, "route": "card"}

web := agent("a", files, {})

api := agent("b", files, {})

test_cards_are_compared_by_their_folders_and_not_by_their_roots if {
	operators := card("", ["/ws/a", "/ws/b"])
	not answer(web, [api], to_card("b"), on_cards(operators, operators)).cleared
	answer(web, [api], to_card("a"), on_cards(card("/ws/a", ["/ws/a"]), operators)).cleared
	answer(web, [api], to_card("a"), on_cards(card("/ws/a", ["/ws/a"]), open_card("/ws/a"))).cleared
}

test_may_ask_does_not_permit_writing_instructions if {
	answer(bound("a", ["b"]), [api], {"route": "sessions"}, {}).cleared
	not answer(bound("a", ["b"]), [api], {"route": "instructions"}, {}).cleared
	answer(bound("a", []), [bound("b", [])], {"route": "instructions"}, {}).cleared
}

test_a_card_writes_only_what_its_sandbox_lets_it if {
	reader := agent("a", files, {"sandbox": {"workspaceAccess": "ro"}})
	answer(reader, [], to_card("a"), on_cards(card("", ["/ws/a"]), open_card("/ws/a"))).cleared
}

test_a_card_that_cannot_start_counts_with_the_folder_that_it_may_have if {
	host := agent("b", files, roaming)
	own := card("", ["/ws/a"])
	answer(web, [host], to_card("b"), on_cards(own, card("", ["/srv"]))).cleared
	not answer(web, [host], to_card("b"), on_cards(own, card("", ["/ws"]))).cleared
	answer(web, [host], to_card("b"), on_cards(own, card("/ws/a/sub", ["/ws"]))).cleared
}

test_a_script_that_is_refused_counts_on_neither_side if {
	code := {"runtimes": [{"id": "code-mode"}]}
	kept := object.union(access_test.on_host, code)
	answer(web, [], to_card("a"), on_cards(open_card(""), open_card(""))).cleared
	sharing := {"workspace": place("/ws/a")}
	boxed := agent("b", files, object.union(code, sharing))
	loose := agent("b", files, object.union(kept, sharing))
	answer(web, [boxed], to_card("b"), on_cards(open_card(""), open_card(""))).cleared
	not answer(agent("a", files, code), [loose], to_card("b"), on_cards(open_card(""), open_card(""))).cleared
	not answer(agent("a", files, kept), [loose], to_card("b"), on_cards(card("", ["/"]), open_card(""))).cleared
	answer(agent("a", files, kept), [loose], to_card("b"), on_cards(open_card(""), open_card(""))).cleared
}

test_an_upper_bound_excuses_no_path_that_is_certain if {
	maybe := agent("a", files, {"runtimes": [{"id": "acp"}]})
	not answer(maybe, [api], {}, {}).cleared
}

test_a_worker_cannot_choose_its_subagents_folder if {
	kept := agent("a", talking, access_test.on_host)
	not answer(kept, [api], {}, on_cards(open_card(""), {})).cleared
	answer(kept, [api], {}, {}).cleared
}

test_may_ask_permits_and_leads_further if {
	ops := agent("ops", files, roaming)
	not answer(bound("a", []), [ops], {"agent": "ops"}, {}).cleared
	answer(bound("a", ["ops"]), [ops], {"agent": "ops"}, {}).cleared
	answer(bound("a", []), [bound("b", []), ops], {}, {}).cleared
	answer(bound("a", []), [bound("b", ["ops"]), ops], {}, {}).through == "ops"
	answer(bound("a", ["ops"]), [bound("b", ["ops"]), ops], {}, {}).cleared
	answer(bound("a", []), [bound("b", ["a"]), ops], {}, {}).cleared
	not answer(bound("a", ["ops"]), [ops], {"agent": "ops", "route": "harness"}, {}).cleared
}

test_an_unbound_target_reaches_what_its_tools_lead_to if {
	inside := agent("b", talking, {"workspace": place("/ws/team/b")})
	wide := object.union(open_card(""), {"agent": "c", "assigned": true, "status": "todo"})
	others := [inside, agent("c", files, {})]
	answer(bound("a", []), others, {}, {}).cleared
	answer(bound("a", []), others, {}, {"cards": [wide]}).through == "c"
	not answer(bound("a", []), [inside], {}, {"everyone": false}).complete
	answer(bound("a", []), [agent("b", talking, {})], {}, {"everyone": false}).complete
	answer(bound("a", []), [agent("b", files, {"workspace": place("/ws/team")})], {}, {"everyone": false}).cleared
}

test_a_target_that_cannot_be_told_is_everyone if {
	unknown := {"agent": "", "route": "any"}
	running := object.union(open_card("/ws/team/b"), {"agent": "b", "assigned": true, "status": "running"})
	answer(bound("a", []), [bound("b", [])], unknown, {"cards": [running]}).cleared
	not answer(bound("a", []), [api], unknown, {}).cleared
	answer(agent("a", files, roaming), [], unknown, {"everyone": false, "agents": []}).cleared
}

test_a_new_card_may_name_any_folder if {
	kept := agent("b", files, object.union(access_test.on_host, {"workspace": place("/ws/team/b")}))
	answer(bound("a", []), [kept], {}, {}).cleared
	not answer(bound("a", []), [kept], {"route": "new card"}, {}).cleared
}

test_a_subagent_has_no_tool_that_its_parent_lacks if {
	spawning := {"route": "subagent"}
	host := agent("b", files, roaming)
	answer(agent("a", ["sessions_spawn"], roaming), [host], spawning, {}).cleared
	answer(agent("a", ["sessions_spawn", "read"], roaming), [host], spawning, {}).cleared
	not answer(agent("a", ["sessions_spawn", "read"], roaming), [host], {}, {}).cleared
}

test_only_a_session_with_no_card_may_ask_its_own_agent if {
	halved := agent("a", files, {"sandbox": {"mode": "non-main"}})
	answer(halved, [], {"agent": "a"}, {"kind": "chat"}).cleared
	not answer(halved, [], {"agent": "a"}, on_cards(card("", ["/ws/a"]), {})).cleared
	answer(halved, [], {"agent": "a", "route": "subagent"}, on_cards(card("/ws/a", ["/ws/a"]), {})).cleared
}

test_a_subagents_folder_must_be_one_sides if {
	steered := {"route": "subagent", "steered": true}
	every folder, opens in {"/ws/team/x": true, "/ws/b": true, "/srv": false, "": false} {
		answer(bound("a", ["b"]), [api], steered, {"folder": place(folder)}).opensFolder == opens
	}
	kept := agent("b", files, object.union(access_test.on_host, {"workspace": place("/ws/team/b")}))
	answer(bound("a", []), [kept], steered, {"folder": place("/ws/team/x")}).cleared
	not answer(bound("a", []), [kept], steered, {}).cleared
	answer(agent("a", files, roaming), [kept], steered, {}).opensFolder
}
