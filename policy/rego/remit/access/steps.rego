# The steps by which a holder puts work to another. A step leads to a hub, and from there to all who hear it.
package remit.access

# A report names these, so that a kind that is added later is no gain over it.
step_kinds := {
	"send", "spawn", "card_text", "reopen", "finished_card", "reassign", "new_card",
	"instructions", "skills", "host_code", "loopback",
}

# A bound agent may put work to another only if that gains it nothing, or if its grants say so.
tool_steps(actor) := granted_steps(actor) | steps_to_itself(actor) if {
	bound(actor.agent)
} else := offered_steps(actor)

agent_steps(agent) := union({tool_steps(actor) | some actor in own_sessions(agent)})

# Those of a card's worker, to which its agent's other sessions are like any other.
card_steps(worker) := granted_steps(worker) if {
	bound(worker.agent)
} else := offered_steps(worker)

granted_steps(actor) := {object.union(offer, granted) |
	some id in actor.agent.grants.mayAsk
	some offer in offered_steps(actor)
	granted := {
		"hub": part_of(offer.hub, id),
		"by": sprintf("%s (granted by mayAsk)", [offer.by]),
		"granted": true,
		"fix": sprintf("Take %s out of `mayAsk` of agent %s.", [id, actor.agent.id]),
		"setting": "",
	}
}

steps_to_itself(actor) := {object.union(offer, {"hub": part_of(offer.hub, actor.agent.id)}) |
	some offer in offered_steps(actor)
	offer.kind in {"send", "spawn"}
}

# The hub of those in another hub who work for one agent.
part_of(hub, id) := sprintf("%s of %s", [hub, id])

heard_by(id, hubs) := hubs | {part_of(hub, id) | some hub in hubs}

offered_steps(actor) := union({
	{tool_step("send", "sessions", actor, tool) |
		in_peer_talk(actor.agent)
		sees_sessions(actor)
		some tool in of_class(actor.tools, {"send"})
	},
	spawn_steps(actor),
	{tool_step("card_text", "cards", actor, tool) | some tool in of_class(actor.tools, {"card"})},
	{tool_step("reopen", "done cards", actor, tool) | reopens(actor.tools); some tool in of_class(actor.tools, {"card"})},
	{tool_step("finished_card", "finished", actor, tool) | some tool in of_class(actor.tools, {"work"}); any_status(tool)},
	{tool_step("reassign", "reassign", actor, tool) | some tool in of_class(actor.tools, {"reassign"})},
	{tool_step("new_card", "work", actor, tool) | makes_open_cards(actor); some tool in of_class(actor.tools, {"work"})},
})

# The hubs that an agent's own sessions hear.
agent_hubs(agent) := {instructions_hub(agent.id), "skills"} | {"sessions" | in_peer_talk(agent)}

# Those that its workers and subagents hear. One of a sandboxed parent must be sandboxed too.
worker_hubs(worker, takes_a_card) := union({
	{"work"},
	{spawn_hub(sandboxed, id) | some sandboxed in {false, worker.sandboxed}; some id in {worker.agent.id, "*"}},
	{"reassign" | takes_a_card},
})

new_card_hubs := {"work"}

gateway_hubs := {"gateway"}

# The prompt of a card that names its agent has the titles and results of that agent's finished cards.
card_hubs(card) := {"done cards"} if {
	card.done
} else := {"cards"} | {"finished" | card.assigned}

step(kind, hub, by, fix, setting) := {
	"kind": kind,
	"hub": hub,
	"by": by,
	"fix": fix,
	"setting": setting,
	"writable": true,
}

tool_step(kind, hub, actor, tool) := step(kind, hub, tool, cut, "tools") if {
	cut := sprintf("Add %s to `tools.deny` of agent %s.", [tool, actor.agent.id])
}

peer(_) if input.gateway.peers == []

peer(id) if matches_any(input.gateway.peers, id)

in_peer_talk(agent) if {
	input.gateway.peerMessages
	agent.sandbox.sessionVisibility == "all"
	peer(agent.id)
}

# By default a sandboxed session sees only those that it spawned.
sees_sessions(actor) if not actor.sandboxed

sees_sessions(actor) if actor.agent.sandbox.sessionTools != "spawned"

# A subagent has no tool that its parent lacks.
spawn_steps(actor) := {object.union(found, {"writable": writable}) |
	has(actor, {"spawn"})
	lends_files(actor)
	writable := (classes_of(actor.offered) & (host_classes | {"write"})) != set()
	some id in actor.agent.maySpawn
	fix := sprintf("Take %q out of `subagents.allowAgents` of agent %s.", [id, actor.agent.id])
	found := step("spawn", spawn_hub(actor.sandboxed, id), "sessions_spawn", fix, "subagents.allowAgents")
}

# It inherits even the tools that its parent is refused.
lends_files(parent) if classes_of(parent.offered) & (host_classes | {"write", "read", "memory"}) != set()

spawned_by(parent, agent) := object.union(child, inherited) if {
	child := worker_of(agent)
	tools := child.tools & parent.offered
	inherited := {
		"offered": child.offered & parent.offered,
		"tools": tools,
		"classes": classes_of(tools),
		"roots": roots_of(tools),
	}
}

spawn_hub(sandboxed, id) := sprintf("spawn %v %s", [sandboxed, id])

instructions_hub(id) := sprintf("instructions %s", [id])

# A new card gets its maker's authority, and a restricted one takes a worker no further than its maker.
makes_open_cards(actor) if {
	not actor.sandboxed
	not actor.agent.workspaceOnly
}

makes_open_cards(_) if not input.gateway.workspaceAuthority

# Whether a tool can make a card that is already done.
any_status(name) if "status" in tool_table[name].options

reopens(tools) if {
	some name in tools
	tool_table[name].reopens
}
