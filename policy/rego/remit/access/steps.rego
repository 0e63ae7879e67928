# The steps by which a holder puts work to another. A step leads to a hub, and from there to all who hear it.
package remit.access

import data.remit.lib

# A report names these, so that a kind that is added later is no gain over it.
step_kinds := {
	"send", "spawn", "card_text", "reopen", "finished_card", "reassign", "new_card",
	"instructions", "skills", "host_code",
}

tool_steps(actor) := union({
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
	has(actor, host_classes | {"write", "read", "memory"})
	writable := (actor.classes & (host_classes | {"write"})) != set()
	some id in actor.agent.maySpawn
	fix := sprintf("Take %q out of `subagents.allowAgents` of agent %s.", [id, actor.agent.id])
	found := step("spawn", spawn_hub(actor.sandboxed, id), "sessions_spawn", fix, "subagents.allowAgents")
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

# The steps that come of having a path. A holder of the whole host needs none.
path_steps(held) := {found |
	some given in held
	given.place.path != "/"
	some found in write_steps(given.place, given.writable, given.setting)
}

write_steps(place, writable, setting) := union({
	{write_step("instructions", instructions_hub(id), "the instructions in", place.path, setting) |
		writable
		some id in instructed(place)
	},
	{write_step("skills", "skills", "the skills in", place.path, setting) |
		writable
		some folder in skill_folders
		lib.overlap(folder, place.path)
	},
	{write_step("host_code", "gateway", "what the host loads from", place.path, setting) | runs_on_host(place, writable)},
})

write_step(kind, hub, what, path, setting) := step(
	kind,
	hub,
	sprintf("writing %s %s", [what, path]),
	sprintf("Take away the write access to %s.", [path]),
	setting,
)

skill_folders := {place.path | some place in input.gateway.skills} | {path | some path in input.gateway.managedSkills}

# OpenClaw puts the Markdown files at the top of a workspace, and its skills and memory, into the agent's prompt.
instructed(place) := {id | some id in place.aboveWorkspaceOf} | {id |
	some id in place.inWorkspaceOf
	rest := trim_prefix(place.path, workspace_of[id])
	regex.match(`^(/[^/]+\.md|/(skills|memory|\.agents)(/.*)?)?$`, rest)
}

workspace_of := {workspace.agent: workspace.path | some workspace in input.gateway.workspaces}

runs_on_host(place, writable) if {
	some item in place.sensitive
	item.kind in ({"socket"} | {kind | writable; some kind in ["openclaw", "system", "home"]})
	not item.path in skill_folders
	exposes(place.path, item)
}
