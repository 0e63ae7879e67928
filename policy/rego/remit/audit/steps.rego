# The steps by which a holder puts work to another. A step leads to a hub, and from there to all who hear it.
package remit.audit

import data.remit.lib

step(hub, by, fix, setting) := {"hub": hub, "by": by, "fix": fix, "setting": setting, "writable": true}

tool_step(agent, hub, tool) := step(hub, tool, cut, "tools") if {
	cut := sprintf("Add %s to `tools.deny` of agent %s.", [tool, agent.id])
}

peer(_) if input.gateway.peers == []

peer(id) if lib.matches_any(input.gateway.peers, id)

in_peer_talk(agent) if {
	input.gateway.peerMessages
	agent.sandbox.sessionVisibility == "all"
	peer(agent.id)
}

# By default a sandboxed session sees only those that it spawned.
sees_sessions(_, at) if not at.boxed

sees_sessions(agent, _) if agent.sandbox.sessionTools != "spawned"

# A subagent has no tool that its parent lacks, and one of a sandboxed parent must be sandboxed too.
spawn_steps(agent, at) := {object.union(step(hub, "sessions_spawn", fix, "subagents.allowAgents"), mode) |
	has(at, {"spawn"})
	has(at, {"shell", "write", "read", "memory", "host", "browser"})
	mode := {"writable": has(at, {"shell", "write", "host", "browser"})}
	some id in agent.maySpawn
	hub := spawn_hub(at.boxed, id)
	fix := sprintf("Take %q out of `subagents.allowAgents` of agent %s.", [id, agent.id])
}

spawn_hub(boxed, id) := sprintf("spawn %v %s", [boxed, id])

# A new card gets its maker's authority, and a restricted one takes a worker no further than its maker.
makes_open_cards(agent, at) if {
	not at.boxed
	not agent.workspaceOnly
}

makes_open_cards(_, _) if not input.gateway.workspaceAuthority

reopens(at) if {"workboard_move", "workboard_reclaim", "workboard_reassign"} & at.tools != set()

tool_steps(agent, at) := union({
	{tool_step(agent, "sessions", tool) |
		some tool in of_class(at.tools, {"send"})
		in_peer_talk(agent)
		sees_sessions(agent, at)
	},
	spawn_steps(agent, at),
	{tool_step(agent, "cards", tool) | some tool in of_class(at.tools, {"card"})},
	{tool_step(agent, "done cards", tool) | some tool in of_class(at.tools, {"card"}); reopens(at)},
	{tool_step(agent, "finished", "workboard_create") | "workboard_create" in at.tools},
	{tool_step(agent, "reassign", tool) | some tool in of_class(at.tools, {"reassign"})},
	{tool_step(agent, "work", tool) | some tool in of_class(at.tools, {"work"}); makes_open_cards(agent, at)},
})

skill_folders := {place.path | some place in input.gateway.skills} | {path | some path in input.gateway.managedSkills}

# OpenClaw puts the Markdown files at the top of a workspace, and its skills and memory, into the agent's prompt.
instructed(place) := {id | some id in place.aboveWorkspaceOf} | {id |
	some id in place.inWorkspaceOf
	rest := trim_prefix(place.path, agents[id].workspace.path)
	regex.match(`^(/[^/]+\.md|/(skills|memory|\.agents)(/.*)?)?$`, rest)
}

runs_on_host(place, writable) if {
	some item in place.sensitive
	item.kind in ({"socket"} | {kind | writable; some kind in ["openclaw", "system", "home"]})
	not item.path in skill_folders
	exposes(place, item)
}

write_steps(place, writable, setting) := union({
	{write_step(sprintf("instructions %s", [id]), "the instructions in", place, setting) |
		writable
		some id in instructed(place)
	},
	{write_step("skills", "the skills in", place, setting) |
		writable
		some folder in skill_folders
		lib.overlap(folder, place.path)
	},
	{write_step("gateway", "what the host loads from", place, setting) | runs_on_host(place, writable)},
})

write_step(hub, what, place, setting) := step(
	hub,
	sprintf("writing %s %s", [what, place.path]),
	sprintf("Take away the write access to %s.", [place.path]),
	setting,
)

grant_steps(held) := {found |
	some given in held
	given.place.path != "/"
	some found in write_steps(given.place, given.writable, given.setting)
}
