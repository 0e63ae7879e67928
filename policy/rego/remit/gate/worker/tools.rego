package remit.gate.worker

import data.remit.access
import data.remit.lib

required_tools := access.required_tools

safe_tools := array.concat(input.tools.confined, input.tools.workboard)

# A tool must get through by name for OpenClaw to start the worker, and past a plugin's group for the worker to have it.
passes(layer, name) if {
	access.lets_through(layer, access.by_name(name))
	access.lets_through(layer, access.at_run_time(input.tools, name))
}

blocked_in(layer) := {name | some name in required_tools; not passes(layer, name)}

blocking_layers := [layer | some layer in input.tools.layers; blocked_in(layer) != set()]

blocked_tools := [name |
	blocked := union({blocked_in(layer) | some layer in blocking_layers})
	some name in required_tools
	name in blocked
]

exact_lists := [list | some list in access.allow_lists(input.tools.layers); not contains(concat("", list), "*")]

unconfined_tools contains name if some name in access.refused_tools(input.tools)

# OpenClaw takes the wildcards and groups of the shortest list literally, which hides whatever they match.
unconfined_tools contains name if {
	some list in exact_lists
	some name in list
	not name in safe_tools
	access.available(input.tools.layers, access.at_run_time(input.tools, name))
}

tool_exposure := sprintf("may use %s, which a sandbox does not confine", [lib.listed(sort(unconfined_tools))]) if {
	count(unconfined_tools) > 0
} else := "has no allow list that names each of its tools" if {
	exact_lists == []
}

# METADATA
# title: The worker can report on its card
# description: >-
#   A worker needs `workboard_heartbeat`, `workboard_complete` and `workboard_block`, and each must
#   pass all nine layers of tool policy. No default and no profile but `full` has them.
# custom:
#   id: worker-reports
#   code: tools.required_blocked
#   stage: confinement
#   step: 180
#   fix: >-
#     Allow the three tools in each layer named. A profile admits them through `alsoAllow`, which cannot stand
#     beside `allow` in one block.
deny contains lib.curable(rego.metadata.rule(), message, allow_required_tools) if {
	confined
	blocked_tools != []
	message := about_agent(sprintf("cannot use %s (blocked by the tool policy of: %s)", [
		lib.listed(blocked_tools),
		lib.listed([layer.name | some layer in blocking_layers]),
	]))
}

# METADATA
# title: Every tool of the worker is confined
# description: >-
#   Some allow list must name the worker's tools one by one, and each that passes every layer must be a
#   Workboard tool or one that stays in the sandbox. Wildcards, `group:plugins`, MCP tools and `ls`,
#   which is on OpenClaw's default list, do not qualify.
# custom:
#   id: tools-confined
#   code: tools.unclassified
#   stage: confinement
#   step: 181
#   fix: Give the agent's sandbox an allow list of confined tools only.
deny contains lib.curable(rego.metadata.rule(), about_agent(tool_exposure), confine_sandbox_list) if confined
