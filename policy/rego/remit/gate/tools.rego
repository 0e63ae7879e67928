package remit.gate

import data.remit.lib

required_tools := lib.required_tools

safe_tools := array.concat(input.tools.confined, input.tools.workboard)

blocked_tools := [name | some name in required_tools; not lib.available(input.tools.layers, name)]

blocking_layers := [layer |
	some layer in input.tools.layers
	count([name | some name in blocked_tools; not lib.passes(layer, name)]) > 0
]

allow_lists := lib.allow_lists(input.tools.layers)

exact_lists := [list | some list in allow_lists; not contains(concat("", list), "*")]

# OpenClaw examines only the shortest list and takes its wildcards literally, which hides whatever
# they match. The shortest list without a wildcard holds every tool that is really available.
unconfined_tools contains name if {
	some list in array.concat(array.slice(allow_lists, 0, 1), array.slice(exact_lists, 0, 1))
	some name in list
	not name in safe_tools
	lib.available(input.tools.layers, name)
}

# Nor does it see that group:plugins and bundle-mcp admit the plugin tools that a longer list names.
unconfined_tools contains name if {
	some list in exact_lists
	some name in list
	not name in safe_tools
	not name in input.tools.core
	lib.usable(input.tools, name)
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
