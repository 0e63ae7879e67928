# The model's answer for every holder of an installation, as a graph.
package remit.audit

import data.remit.access

# METADATA
# description: Who has which path, and who can put work to whom.
reach := {
	"nodes": array.flatten([
		[sessions_node(agent) | some agent in input.agents],
		[worker_node(worker) | some worker in workers],
		[new_card_node(workers[agent.id]) | some agent in input.agents],
		[container_node(container) | some container in unexplained],
		[node("config", input.config.path, "gateway", {access.whole_host("gateway")}, set(), access.gateway_hubs)],
		[node("config", input.config.path, "", access.job_paths(""), set(), set())],
	]),
	"cards": card_nodes,
	"kinds": {"paths": object.keys(access.path_kinds), "steps": access.step_kinds},
	"workers": {key: card_worker(workers[use[0]], use[1]) | some key, use in worker_uses},
}

# METADATA
# description: Every tool of each agent's main session, for saying what a change to the config takes away.
tool_lists := {agent.id: tools |
	some agent in input.agents
	main := access.main_of(agent)
	layers := access.layers_of(agent.tools.layers, main.sandboxed, false)
	offered := union({main.tools, access.unknown_tools(layers), object.keys(access.provided_tools(layers))})
	tools := offered - {name |
		access.narrowed(agent)
		some name, _ in access.lost_tools(layers, object.keys(access.open_exits(agent, main.sandboxed)))
	}
}

workers := {agent.id: access.worker_of(agent) | some agent in array.concat(input.agents, input.unlisted)}

intakes := {id: access.intake(worker) | some id, worker in workers}

# Each agent's own sessions, with their paths.
sessions := {agent.id: [{"actor": actor, "paths": access.paths(actor)} | some actor in access.own_sessions(agent)] |
	some agent in input.agents
}

node(kind, id, role, held, steps, hears) := {
	"holder": {"kind": kind, "id": id},
	"role": role,
	"grants": {access.flattened(given) | some given in held},
	"steps": (steps | access.path_steps(held)),
	"hears": hears,
}

sessions_node(agent) := node("agent", agent.id, "", access.agent_paths(agent), steps, hears) if {
	steps := access.agent_steps(agent) | access.loopback_steps(access.chat_of(agent))
	hears := heard_by(agent.id, access.agent_hubs(agent))
}

# Only a step of a bound agent, or to one that it may ask, singles an agent out.
heard_by(id, hubs) := access.heard_by(id, hubs) if {
	id in singled_out
} else := hubs

singled_out := bound_agents | {id | some agent in input.agents; some id in agent.grants.mayAsk}

worker_node(worker) := node("agent", id, "worker", held, steps, hears) if {
	id := worker.agent.id
	steps := access.tool_steps(worker) | access.loopback_steps(worker)
	held := access.within_grants(worker.agent, access.paths(worker))
	hears := heard_by(id, access.worker_hubs(worker, takes_a_card(id)))
}

new_card_node(worker) := node("agent", worker.agent.id, "new card", held, set(), hears) if {
	hears := heard_by(worker.agent.id, access.new_card_hubs)
	held := access.within_grants(worker.agent, access.new_card_paths(worker))
	held != set()
}

# An agent's own sandbox is meant to write its workspace, whatever settings it was made with.
container_node(container) := object.union(whole_node, {"steps": steps}) if {
	held := {access.held_path("mount", mount.source, mount.writable) | some mount in container.mounts}
	whole_node := node("container", container.id, "", held, set(), set())
	own := {access.instructions_hub(container.agent) | container.kind != "other"}
	steps := {step | some step in whole_node.steps; not step.hub in own}
}

some_card_is_open if {
	some group in input.cardGroups
	access.open_authority(group)
}

stored_roots := {root.path |
	some roots in {group.authority.roots | some group in input.cardGroups}
	some root in roots
}

default takes_a_card(_) := false

takes_a_card(_) if some_card_is_open

takes_a_card(id) if {
	intake := intakes[id]
	intake.sandboxed
	not "backend" in intake.obstacles
	intake.workspace in stored_roots
}

# A card's node has only what is its own. The rest is that of the worker which it names, and many cards share one.
card_nodes := [card_node(group) | some group in input.cardGroups]

card_node(group) := {
	"grants": card_holdings(group),
	"steps": folder_steps(group),
	"hears": heard_by(group.agent, access.card_hubs(group)),
	"worker": worker_key(group.agent, access.card_shape(group)),
} if {
	group.problem == ""
	access.can_start(intakes[group.agent], group)
} else := {"grants": (card_holdings(group) | {access.flattened(access.whole_host("unrestricted"))})} if {
	group.authority.kind == "unrestricted"
	not intakes[group.agent]
} else := {"grants": card_holdings(group)}

folder_steps(group) := {step |
	group.folder.path != ""
	some given in left_of_card(group.agent, {access.held_path("card_folder", group.folder, true)})
	some step in access.write_steps(given)
}

card_holdings(group) := {access.flattened(given) |
	some given in left_of_card(group.agent, access.card_paths(group) | root_paths(group))
}

left_to(id, held) := access.within_grants(workers[id].agent, held) if {
	id in bound_agents
} else := held

# The kernel keeps a worker from a card's folders with no help from the plugin's hooks.
left_of_card(id, held) := {access.by_kernel(given) | some given in left} if {
	left := access.within_grants(walled[id], held)
} else := left_to(id, held)

bound_agents := {id | some id, worker in workers; access.bound(worker.agent)}

# A stored root is the card's, though no session may have it today. Another agent's workspace is of no use to it.
root_paths(group) := {access.held_path("card_root", root, group.authority.writable) |
	some root in usable_roots(group.agent, group.authority.roots)
}

usable_roots("", roots) := roots

usable_roots(id, roots) := array.concat(known.strays, own) if {
	id != ""
	known := sorted_roots(roots)
	own := [root | root := known.byPath[agents[id].workspace.path]]
}

sorted_roots(roots) := {
	"strays": [root | some root in roots; not root.path in workspaces],
	"byPath": object.union_n([{root.path: root} | some root in roots]),
}

worker_key(id, shape) := sprintf("%v %v %s", [shape.ownFolder, shape.unrestricted, id])

worker_uses := {key: [group.agent, access.card_shape(group)] |
	some index, group in input.cardGroups
	key := card_nodes[index].worker
}

card_worker(worker, shape) := {
	"grants": {access.flattened(given) | some given in left_to(worker.agent.id, access.worker_paths(worker, shape))},
	"steps": union({
		access.card_steps(worker),
		access.loopback_steps(worker),
		access.path_steps(left_to(worker.agent.id, access.paths(worker))),
	}),
}
