package remit.audit

import data.remit.lib

# The tools with which a session outside the sandbox gets past its workspace.
host_tools(agent) := [name |
	some name in array.concat(["exec", "terminal", "browser", "nodes", "gateway"], file_tools)
	name in agent.tools.core
	lib.available(layers, name)
] if {
	layers := [layer | some layer in agent.tools.layers; not layer.name in {"sandbox", "subagent"}]
	file_tools := [name | roams(agent, layers); some name in ["ls", "read", "write", "edit", "apply_patch"]]
}

roams(agent, _) if not agent.workspaceOnly

# A subagent's workspace is whatever folder it is spawned in.
roams(_, layers) if lib.available(layers, "sessions_spawn")

wildcards(list) := [entry | some entry in list; regex.match(`\*|^group:plugins$|^bundle-mcp$`, entry)]

# OpenClaw examines only the shortest allow list, and takes its wildcards literally. A list without
# any bounds what they can match.
hidden_tools(tools) := "any tool that a plugin adds, since no allow list names its tools one by one" if {
	every layer in tools.layers { open_ended(layer) }
} else := sprintf("%s, which no sandbox confines, behind %s", [lib.listed(names), lib.listed(entries)]) if {
	shortest := lib.allow_lists(tools.layers)[0]
	entries := wildcards(shortest)
	entries != []
	names := sort({name |
		some layer in tools.layers
		not open_ended(layer)
		some name in layer.allow
		not name in array.flatten([shortest, tools.confined, tools.workboard])
		lib.usable(tools, name)
	})
	names != []
}

open_ended(layer) if layer.allow == []

open_ended(layer) if wildcards(layer.allow) != []

# METADATA
# title: A wildcard hides a sandbox's tools
# description: >-
#   A wildcard, `group:plugins` or an empty allow list admits tools that run on the host, and OpenClaw's own
#   check of a worker's tools does not see what a wildcard matches.
# custom:
#   id: tools-wildcard
#   code: tools.wildcard
#   severity: warning
#   setting: tools.sandbox.tools.allow
#   fix: List the sandbox's tools one by one in `tools.sandbox.tools.allow`.
findings contains covering(about_agent(rego.metadata.rule(), agent, "", text), [text]) if {
	some agent in sandboxed
	text := sprintf("could use %s", [hidden_tools(agent.tools)])
}

# METADATA
# title: A sandbox has a tool that works on the host
# description: The tools `terminal`, `nodes`, `computer` and `gateway` act outside the sandbox.
# custom:
#   id: tool-on-host
#   code: tools.host
#   severity: error
#   setting: tools.sandbox.tools
#   fix: Take them out of `tools.sandbox.tools.allow` and `alsoAllow`.
findings contains covering(about_agent(rego.metadata.rule(), agent, "/", text), tools) if {
	some agent in sandboxed
	some named in agent.tools.layers
	named.name == "sandbox"
	layers := [layer | some layer in agent.tools.layers; layer.name != "subagent"]
	tools := [name |
		some name in ["terminal", "nodes", "computer", "gateway"]
		name in named.allow
		lib.available(layers, name)
	]
	tools != []
	text := sprintf("could leave its sandbox with %s", [lib.listed(tools)])
}
