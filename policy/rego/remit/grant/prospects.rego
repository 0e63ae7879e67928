# What `remit confine` must know of an agent, before and after it drafts a change.
package remit.grant

import data.remit.access

# METADATA
# description: What each agent has that it is to keep on the back end remit, and what stands in the way, by its id.
# entrypoint: true
prospects[agent.id] := {
	"tools": access.main_of(agent).tools,
	"chatTools": access.chat_of(agent).tools,
	"optionalTools": {name |
		some name in access.main_of(agent).tools
		name in access.optional_tools
		not name in access.required_tools
	},
	"lost": access.lost_tools(layers, object.keys(access.open_exits(agent, true))),
	"unboundable": object.keys(access.lost_tools(layers, set())),
	"sandboxDenies": [name | some layer in layers; layer.name == "sandbox"; some name in layer.deny],
	"ways": access.shell_exits(agent.sandbox, agent.elevatedFor),
	"hostRuntimes": [runtime | some runtime in agent.runtimes; access.works_on_host(runtime)],
	"network": has_network(agent),
	"binds": binds_to_give(agent),
} if {
	some agent in input.agents
	layers := access.layers_of(agent.tools.layers, true, false)
}

default has_network(_) := false

has_network(agent) if not access.sandboxes_main(agent.sandbox)

has_network(agent) if {
	in_containers(agent)
	agent.sandbox.network != "none"
}

in_containers(agent) if {
	access.sandboxes_workers(agent.sandbox)
	agent.sandbox.backend in {"docker", "podman"}
}

# A grant by name would beat `never` and protection, which are not to be given away in passing.
binds_to_give(agent) := [{"path": bind.source.path, "writable": bind.writable} |
	in_containers(agent)
	some bind in agent.binds
	not access.barred(bind.source.path)
	not access.write_protected(bind.source.path)
]
