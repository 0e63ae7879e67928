package remit.audit

# METADATA
# description: Who has which path, and who can put work to whom.
reach := {
	"nodes": array.flatten([
		[sessions_node(agent) | some agent in input.agents],
		[worker | some worker in workers],
		[aimed_node(agent) | some agent in input.agents],
		[container_node(container) | some container in unexplained],
		[node("config", input.config.path, "gateway", gateway_grants, set(), {"gateway"})],
		[node("config", input.config.path, "", job_grants(""), set(), set())],
	]),
	"cards": [card_node(group) | some group in input.cardGroups],
}

gateway_grants := {grant(host, true, "the Gateway's own process", "")}

node(kind, id, role, held, steps, hears) := {
	"holder": {"kind": kind, "id": id},
	"role": role,
	"grants": [object.union(object.remove(given, ["place"]), object.filter(given.place, ["path", "stored"])) |
		some given in held
	],
	"steps": (steps | grant_steps(held)),
	"hears": hears,
}

# Under mode non-main, the main session is outside the sandbox and the others are inside.
sessions_node(agent) := node("agent", agent.id, "", held, steps, hears) if {
	seats := {seat(agent, boxed, false) |
		some boxed in {"off": [false], "non-main": [false, true], "all": [true]}[agent.sandbox.mode]
	}
	held := union(union({
		{grants(agent, at) | some at in seats},
		{delegated_grants(agent, at) | some at in seats},
		{override_grants(agent, session) | some session in agent.sessions},
		{job_grants(agent.id)},
		{{upper_bound(what, "") | some what in foreign_runtimes(agent.sideRuntimes)}},
	}))
	steps := union({tool_steps(agent, at) | some at in seats})
	hears := {sprintf("instructions %s", [agent.id]), "skills"} | {"sessions" | in_peer_talk(agent)}
}

workers := {agent.id: worker_node(agent) | some agent in array.concat(input.agents, input.unlisted)}

worker_node(agent) := node("agent", agent.id, "worker", held, tool_steps(agent, at), hears) if {
	at := seat(agent, agent.sandbox.mode != "off", true)
	held := grants(agent, at) | delegated_grants(agent, at)
	hears := union({
		{"work"},
		{spawn_hub(boxed, id) | some boxed in {false, at.boxed}; some id in {agent.id, "*"}},
		{"reassign" | takes_some_card(agent, at)},
	})
}

# An unrestricted card may name any folder, which becomes its worker's workspace.
aimed_node(agent) := node("agent", agent.id, "aimed", {found}, set(), {"work"}) if {
	agent.sandbox.mode == "off"
	agent.workspaceOnly
	found := file_grant(seat(agent, false, true), host, "the folder of a new card", "")
}

open_authority(group) if group.authority.kind != "restricted"

open_authority(_) if not input.gateway.workspaceAuthority

some_card_is_open if {
	some group in input.cardGroups
	open_authority(group)
}

stored_roots := {root.path |
	some roots in {group.authority.roots | some group in input.cardGroups}
	some root in roots
}

takes_some_card(_, _) if some_card_is_open

takes_some_card(agent, at) if {
	at.boxed
	agent.workspace.path in stored_roots
}

# OpenClaw starts a sandboxed worker only in its agent's own workspace.
boxed_in := {agent.id: agent.workspace.path |
	some agent in array.concat(input.agents, input.unlisted)
	agent.sandbox.mode != "off"
}

leaky := {id |
	some id, worker in workers
	some given in worker.grants
	given.via in {"elevated commands", "host commands", "host tools"}
}

can_start(group) if {
	open_authority(group)
	not boxed_in[group.agent]
}

can_start(group) if {
	group.folder.path in {"", boxed_in[group.agent]}
	tight_enough(group)
}

tight_enough(group) if open_authority(group)

tight_enough(group) if not group.agent in leaky

card_node(group) := {
	"role": "worker",
	"steps": write_steps(group.folder, true, ""),
	"hears": card_hubs(group),
} if {
	workers[group.agent]
	group.problem == ""
	can_start(group)
} else := {"grants": [{"path": "/", "writable": true, "via": "unrestricted authority"}]} if {
	group.authority.kind == "unrestricted"
	not workers[group.agent]
} else := {}

# The prompt of a card that names its agent has the titles and results of that agent's finished cards.
card_hubs(group) := {"done cards"} if {
	group.done
} else := {"cards"} | {"finished" | group.assigned}

container_node(container) := node("container", container.id, "", held, set(), set()) if {
	held := {grant(mount.source, mount.writable, "mount", "") | some mount in container.mounts}
}
