package remit.call_test

import data.remit.call

roster := [
	{"id": "a", "workspace": "/ws/a", "mode": "all", "workspaceAccess": "rw", "listed": true},
	{"id": "b", "workspace": "/ws/b", "mode": "non-main", "workspaceAccess": "ro", "listed": true},
	{"id": "h", "workspace": "/ws/h", "mode": "off", "workspaceAccess": "rw", "listed": true},
]

targets(asked, related) := found if {
	facts := object.union(sound, {"call": asked, "related": object.union({"agents": roster}, related)})
	found := call.targets with input as facts
}

ids(asked, related) := {target.id | some target in targets(asked, related)}

stored(relation, id, agent) := {"relation": relation, "id": id, "agent": agent, "status": "todo", "authority": open}

named(agent, kind, relation) := {"sessions": [{"agent": agent, "kind": kind, "relation": relation}]}

routes(class, related) := {[target.agent, target.route] | some target in targets({"class": class}, related)}

test_a_message_may_reach_the_main_session if {
	targets({"class": "send"}, named("a", "chat", ""))[0].authority == restricted(["/ws/a"])
	targets({"class": "send"}, {"agent": "b"})[0].authority == open
	ids({"class": "send"}, {}) == {"of an unknown agent"}
}

instructed(path, held) := {target.agent | some target in found} if {
	writing := opening(path, {"written": true, "workspaces": [{"agent": "b", "path": "/ws/b"}]})
	facts := {"call": writing, "held": held, "run": {"bound": true}, "related": {"agents": roster}}
	found := call.targets with input as object.union(sound, facts)
}

test_the_whole_host_is_no_grant_to_write_instructions if {
	instructed("/ws/b/AGENTS.md", [held_path("/", true)]) == {"b"}
	instructed("/ws/b/src/a.md", [held_path("/", true)]) == set()
	instructed("/ws/b/AGENTS.md", [held_path("/", true), held_path("/ws", true)]) == set()
}

test_a_key_decides_whatever_else_is_named if {
	routes("send", object.union(named("h", "chat", ""), {"agent": "a"})) == {["h", "sessions"]}
	routes("send", object.union(named("", "unknown", ""), {"agent": "a"})) == {["", "any"]}
	routes("send", {"agent": "b"}) == {["b", "sessions"]}
	routes("send", {"agent": "b", "byLabel": true}) == {["b", "any"]}
	routes("send", named("b", "subagent", "child")) == {["b", "subagent"]}
	routes("send", named("b", "subagent", "")) == {["b", "any"]}
	routes("send", named("b", "harness", "child")) == {["b", "harness"]}
}

test_a_message_to_a_parent_or_a_sender_is_an_answer if {
	worker := {"cards": [stored("session", "d", "b")]}
	every relation, answers in {"parent": true, "sender": true, "child": false, "": false} {
		targets({"class": "send"}, named("h", "chat", relation))[0].answers == answers
		[target] := targets({"class": "send"}, object.union(named("b", "card", relation), worker))
		target.id == "d"
		target.answers == answers
	}
}

test_a_schedule_goes_to_its_maker_and_to_all_that_it_names if {
	routes("schedule", {"action": "add"}) == {["a", "sessions"]}
	others := {"namedAgents": ["b", "", "h"]}
	routes("schedule", others) == {["a", "sessions"], ["b", "sessions"], ["h", "sessions"]}
	routes("schedule", object.union(others, {"action": "list"})) == set()
}

test_the_reason_for_a_block_is_text_on_the_card if {
	blocking := {"class": "none", "card": "d", "entry": {"reports": true}}
	ids(blocking, {"cards": [stored("named", "d", "b")]}) == {"d"}
}

test_a_new_card_counts_where_its_maker_is_not_confined if {
	facts := {"call": {"class": "work"}, "run": {"confined": false}, "related": {"agents": roster, "agent": "h"}}
	[target] := call.targets with input as object.union(sound, facts)
	target.route == "new card"
	target.authority == open
}

test_a_subagent_is_sandboxed_unless_it_is_a_harness if {
	read_only := object.union(restricted(["/ws/b"]), {"writable": false})
	targets({"class": "spawn"}, {"agent": "b"})[0].authority == read_only
	targets({"class": "spawn"}, {"agent": "b", "runtime": "acp"})[0].authority == open
	targets({"class": "spawn"}, {"agent": "h"})[0].authority == open
	targets({"class": "spawn"}, {"choosesFolder": true})[0].steered
	not targets({"class": "spawn"}, {})[0].steered
}

test_the_runs_own_card_counts_only_when_it_is_reassigned if {
	own := {"agent": "h", "cards": [stored("named", "c", "a"), stored("child", "k", "h")]}
	ids({"class": "card", "card": "c"}, own) == set()
	[target.agent | some target in targets({"class": "reassign", "card": "c"}, own)] == ["h"]
}

test_a_card_is_quoted_by_its_children_and_once_done_by_its_agents_cards if {
	others := [stored("child", "k", "h"), stored("same_agent", "s", "b")]
	cards := array.concat([stored("named", "d", "b")], others)
	ids({"class": "none", "card": "d"}, {"cards": cards}) == set()
	ids({"class": "card", "card": "d"}, {"cards": cards}) == {"d", "k"}
	ids({"class": "move", "card": "d"}, {"cards": cards, "status": "done"}) == {"d", "k", "s"}
	ids({"class": "move", "card": "d", "entry": {"finishes": true}}, {"cards": cards}) == {"d", "k", "s"}
	done := object.union(cards[0], {"status": "done"})
	ids({"class": "card", "card": "d"}, {"cards": array.concat([done], others)}) == {"d", "k", "s"}
}

test_the_runs_own_agent_may_read_its_finished_cards if {
	ids({"class": "work"}, {"agent": "a", "status": "done", "cards": [stored("same_agent", "s", "a")]}) == set()
	ids({"class": "work"}, {"agent": "b", "status": "done", "cards": [stored("same_agent", "s", "b")]}) == {"s"}
}

test_a_new_card_counts_where_it_gets_no_authority if {
	ids({"class": "work"}, {"agent": "h"}) == set()
	made := targets({"class": "work"}, {"childAgents": ["", "h"], "unassignedAgent": "b", "workspaceAuthority": false})
	{target.agent: target.sandboxed | some target in made} == {"b": true, "h": false}
}

test_a_new_card_without_children_is_its_named_agents if {
	[target.agent | some target in targets({"class": "work"}, {"agent": "h", "workspaceAuthority": false})] == ["h"]
}

test_a_split_reaches_the_cards_that_it_links if {
	linked := {"cards": [stored("linked", "l", "h")]}
	ids({"class": "work"}, linked) == {"l"}
	ids({"class": "card"}, linked) == set()
}
