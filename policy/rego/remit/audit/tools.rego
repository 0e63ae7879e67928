package remit.audit

import data.remit.access
import data.remit.lib

wildcards(list) := [entry | some entry in list; regex.match(`\*|^group:plugins$|^bundle-mcp$`, entry)]

# OpenClaw examines only the shortest allow list, and takes its wildcards literally. A list without
# any bounds what they can match.
hidden_tools(tools) := "any tool that a plugin adds, since no allow list names its tools one by one" if {
	every layer in tools.layers { open_ended(layer) }
} else := sprintf("%s, which no sandbox confines, behind %s", [lib.listed(names), lib.listed(entries)]) if {
	shortest := access.allow_lists(tools.layers)[0]
	entries := wildcards(shortest)
	entries != []
	names := sort({name |
		some layer in tools.layers
		not open_ended(layer)
		some name in layer.allow
		not name in array.flatten([shortest, tools.confined, tools.workboard])
		access.available(tools.layers, access.at_run_time(tools, name))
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
	not agent.id in narrowed_agents
	not keeps_its_tools(agent.id)
	text := sprintf("could use %s", [hidden_tools(agent.tools)])
}

# METADATA
# title: A sandbox has a tool that works on the host
# description: Tools such as `terminal`, `nodes`, `computer` and `plugins` act outside the sandbox.
# custom:
#   id: tool-on-host
#   code: tools.host
#   severity: error
#   setting: tools.sandbox.tools
#   fix: Add them to the agent's `tools.sandbox.tools.deny`.
findings contains covering(about_agent(rego.metadata.rule(), agent, "/", text), tools) if {
	some agent in sandboxed
	"host_tools" in exits(agent.id)
	tools := access.of_class(access.chat_of(agent).tools, {"host"})
	text := sprintf("could leave its sandbox with %s", [lib.listed(tools)])
}
