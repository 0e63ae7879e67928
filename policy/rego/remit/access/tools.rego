# Which tools a session is offered. Agents mostly have the same layers, so each answer is remembered.
package remit.access

tool_table := {tool.name: tool | some tool in input.gateway.tools}

passing(layer) := {name | some name, tool in tool_table; lets_through(layer, tool)}

present_tools := {name | some name, tool in tool_table; not tool.absent}

optional_tools := {name | some name, tool in tool_table; tool.optional}

asked_for(asks) := {name | some name in optional_tools; listed_in(asks, tool_table[name])}

# An optional tool is offered only where some allow list asks for it.
offered(layers) := intersection({present_tools} | {passing(layer) | some layer in layers}) - unasked if {
	unasked := optional_tools - union({asked_for(layer.asks) | some layer in layers})
}

shell_tools := {name | some name, tool in tool_table; tool.class == "shell"}

command_tools := shell_tools | {name | some name, tool in tool_table; tool.restsOn in shell_tools}

# What a session can do with its tools. Where tools.exec refuses every command, those that run one are of no use.
toolkit(layers, exec_denied, refused) := {
	"tools": tools,
	"classes": classes_of(tools),
	"roots": roots_of(tools),
	"unclassified": unclassified(layers),
} if {
	tools := (offered(layers) - refused) - {name | exec_denied; some name in command_tools}
}

classes_of(tools) := {tool_table[name].class | some name in tools}

roots_of(tools) := {tool_table[name].roots | some name in tools}

of_class(tools, classes) := sort([name | some name in tools; tool_table[name].class in classes])

# What a session is offered that runs on the host and that the table lacks.
unclassified(layers) := {sprintf("%s %s", [provider.kind, provider.name]) |
	some provider in input.gateway.providers
	provider.onHost
	some name in array.concat(provider.tools, [entry | some entry in unknown_names(layers); provides(provider, entry)])
	available(layers, {"name": name, "plugin": lower(provider.name)})
} | {sprintf("tool %s", [name]) |
	some name in unknown_tools(layers)
	every provider in input.gateway.providers { not provides(provider, name) }
}

provides(provider, name) if matches_any(provider.tools, name)

known_entries := union({
	object.keys(tool_table),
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

unknown_tools(layers) := {name | some name in unknown_names(layers); available(layers, {"name": name, "plugin": name})}

covers_known_tool(entry) if {
	contains(entry, "*")
	some name, _ in tool_table
	matches(entry, name)
}
