# Which tools a session is offered, by what they can get at.
package remit.audit

import data.remit.lib

known_tools := {tool.name | some tool in input.gateway.tools}

tool_class := {tool.name: tool.class |
	some tool in input.gateway.tools
	tool.class != "none"
}

# The entries that stand for a tool besides its name.
tool_groups(name) := {"group:plugins", "workboard"} if {
	startswith(name, "workboard_")
} else := {"group:plugins", "memory-core"} if {
	startswith(name, "memory_")
} else := set()

# Agents mostly have the same lists, so a layer is cut down to those and each answer is remembered.
layers_of(agent, without) := [{"allow": layer.allow, "deny": layer.deny} |
	some layer in agent.tools.layers
	not layer.name in without
]

lets_through(layer, name, groups) if {
	groups & {entry | some entry in layer.deny} == set()
	lib.passes(layer, name)
}

lets_through(layer, name, groups) if {
	groups & {entry | some entry in layer.deny} == set()
	groups & {entry | some entry in layer.allow} != set()
	not lib.matches_any(layer.deny, name)
}

# Where a provider's names are known only as a pattern, a wildcard that can meet it admits some of them.
lets_through(layer, name, groups) if {
	contains(name, "*")
	groups & {entry | some entry in layer.deny} == set()
	not lib.matches_any(layer.deny, name)
	some entry in layer.allow
	contains(entry, "*")
	may_meet(split(name, "*")[0], split(entry, "*")[0])
}

# The arguments are what the two patterns have before their first *.
may_meet(name, entry) if startswith(name, entry)

may_meet(name, entry) if {
	name != ""
	startswith(entry, name)
}

passing(layer) := {name | some name, _ in tool_class; lets_through(layer, name, tool_groups(name))}

offered(layers) := {name |
	some name in intersection({object.keys(tool_class)} | {passing(layer) | some layer in layers})
	asked_for(name, layers)
}

asked_for(name, _) if not startswith(name, "workboard_")

# Workboard's tools are optional: some allow list has to ask for them.
asked_for(_, layers) if {
	some layer in layers
	layer.allow != []
}

of_class(tools, classes) := sort([name | some name in tools; tool_class[name] in classes])

provider_groups(provider, name) := {"group:plugins", lower(provider.name)} | {"bundle-mcp" | contains(name, "__")}

# What a session is offered that runs on the host and that remit cannot classify.
unclassified(layers) := {sprintf("%s %s", [provider.kind, provider.name]) |
	some provider in input.gateway.providers
	provider.onHost
	some name in array.concat(provider.tools, [entry | some entry in unknown_names(layers); provides(provider, entry)])
	every layer in layers { lets_through(layer, name, provider_groups(provider, name)) }
} | {sprintf("tool %s", [name]) |
	some name in unknown_names(layers)
	every provider in input.gateway.providers { not provides(provider, name) }
	every layer in layers { lets_through(layer, name, provider_groups({"name": name}, name)) }
}

provides(provider, name) if lib.matches_any(provider.tools, name)

known_entries := union({
	known_tools,
	{"group:plugins", "bundle-mcp"},
	{id | some id in input.gateway.classifiedPlugins},
	{lower(provider.name) | some provider in input.gateway.providers},
})

unknown_names(layers) := {entry |
	some layer in layers
	some entry in layer.allow
	not entry in known_entries
	not covers_known_tool(entry)
}

covers_known_tool(entry) if {
	contains(entry, "*")
	some name in known_tools
	lib.matches(entry, name)
}

# METADATA
# description: Every tool of each agent's sessions, for saying what a change to the config takes away.
tool_lists := {agent.id: {name |
	layers := layers_of(agent, {"subagent"} | {"sandbox" | agent.sandbox.mode != "all"})
	some name in (known_tools | unknown_names(layers))
	every layer in layers { lets_through(layer, name, tool_groups(name)) }
	asked_for(name, layers)
} |
	some agent in input.agents
}
