# METADATA
# title: The model of access
# description: >-
#   What one session of one agent can do, with or without a card. The gate, the judge of calls and the audit all
#   ask it.
# schemas:
#   - input: schema.access.data
package remit.access

# METADATA
# description: The tools, paths and steps of the session that the input describes.
# entrypoint: true
session := {
	"sandboxed": asked.sandboxed,
	"bound": is_bound,
	"problem": object.get(input.agent, ["grants", "problem"], ""),
	"tools": asked.tools - object.keys(asked_loses),
	"lost": asked_loses,
	"unbounded": asked_unbounded,
	"shellRoams": shell_roams,
	"cardMount": card_mount,
	"paths": {flattened(given) | some given in asked_paths},
	"steps": (asked_steps | path_steps(asked_paths)),
}

asked := session_of(input.agent, false, input.kind == "worker") if {
	# The grants must hold its tools where they really work.
	narrowed(input.agent)
	some stored in input.agent.sessions
	stored.sandboxMode == "off"
} else := worker_of(input.agent) if {
	input.kind == "worker"
} else := main_of(input.agent) if {
	input.kind == "main"
} else := chat_of(input.agent)

default is_bound := false

is_bound if bound(input.agent)

# How its sandbox mounts a card's folder, whatever the card's authority says. It is empty with no sandbox.
default card_mount := ""

card_mount := input.agent.sandbox.workspaceAccess if asked.sandboxed

# Whether a command that starts in its sandbox could write all of the host.
default shell_roams := false

shell_roams if {
	some given in asked_paths
	given.writable
	given.place.path == "/"
	not given.kind in {"schedule", "host_tools", "host_browser", "unclassified", "runtime", "code_mode"}
}

asked_paths := within_grants(input.agent, open_paths)

open_paths := card_session_paths(asked, input.card) | overridden if {
	input.card.present
} else := paths(asked) | overridden

asked_steps := card_steps(asked) if {
	input.card.present
} else := tool_steps(asked)

asked_exits := object.union({kind: set() | some kind in own_exits}, open_exits(input.agent, asked.sandboxed)) if {
	narrowed(input.agent)
}

own_exits contains kind if {
	asked.sandboxed
	some stored in input.agent.sessions
	some kind in exits_of_session(input.agent, stored)
}

own_exits contains "elevation" if {
	input.agent.elevatedFor != []
	some given in open_paths
	given.kind in {"elevated", "elevated_for_senders"}
}

default asked_loses := {}

asked_loses := lost_tools(layers, kinds) if {
	kinds := object.keys(asked_exits)
	layers := layers_of(input.agent.tools.layers, asked.sandboxed, input.kind == "worker")
}

default asked_unbounded := {"exits": [], "remoteTools": [], "hostTools": []}

asked_unbounded := object.union(provider_tools, {"exits": exits}) if {
	narrowed(input.agent)
	exits := [{"kind": kind, "lacks": closing_grants(lacking)} | some kind, lacking in asked_exits]
}

overridden := union({override_paths(input.agent, stored) | some stored in input.agent.sessions})

# One kind of an agent's sessions, with its toolkit.
session_of(agent, sandboxed, worker) := {
	"agent": agent,
	"sandboxed": sandboxed,
	"offered": offered(layers),
	"tools": kit.tools,
	"classes": kit.classes,
	"roots": kit.roots,
	"unclassified": kit.unclassified,
} if {
	layers := layers_of(agent.tools.layers, sandboxed, worker)
	kit := toolkit(layers, agent.execDenied, unbounded_tools(agent, sandboxed))
}

main_of(agent) := session_of(agent, true, false) if {
	sandboxes_main(agent.sandbox)
} else := session_of(agent, false, false)

chat_of(agent) := session_of(agent, true, false) if {
	sandboxes_workers(agent.sandbox)
} else := session_of(agent, false, false)

# A card's worker, or any other subagent.
worker_of(agent) := session_of(agent, true, true) if {
	sandboxes_workers(agent.sandbox)
} else := session_of(agent, false, true)

own_sessions(agent) := [main_of(agent), chat_of(agent)] if {
	agent.sandbox.mode == "non-main"
} else := [main_of(agent)]

# What an agent's own sessions have between them.
agent_paths(agent) := within_grants(agent, union({
	{given | some actor in own_sessions(agent); some given in paths(actor)},
	{given | some stored in agent.sessions; some given in override_paths(agent, stored)},
	job_paths(agent.id),
	{object.union(given, {"setting": ""}) | some given in runtime_paths(agent.sideRuntimes, "")},
}))

has(actor, classes) if actor.classes & classes != set()
