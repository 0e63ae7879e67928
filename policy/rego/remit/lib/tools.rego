# OpenClaw's tool policy: a tool must pass every layer.
package remit.lib

# The gate denies a worker that lacks one of these.
required_tools := ["workboard_heartbeat", "workboard_complete", "workboard_block"]

# Only * is special in an entry of a tool list.
matches(entry, name) if glob.match(regex.replace(entry, `([?\\\[\]{}])`, `\$1`), null, name)

matches_any(entries, name) if {
	name in entries
} else if {
	some entry in entries
	contains(entry, "*")
	matches(entry, name)
}

admits(layer, name) if {
	layer.allow == []
} else if {
	matches_any(layer.allow, name)
} else if {
	name == "apply_patch"
	matches_any(layer.allow, "write")
}

passes(layer, name) if {
	admits(layer, name)
	not matches_any(layer.deny, name)
}

available(layers, name) if every layer in layers { passes(layer, name) }

# At run time group:plugins and bundle-mcp admit tools that are not built in, without naming them.
usable(tools, name) if {
	available(tools.layers, name)
} else if {
	not name in tools.core
	every layer in tools.layers { passes_as_plugin_tool(layer, name) }
}

passes_as_plugin_tool(layer, name) if passes(layer, name)

passes_as_plugin_tool(layer, name) if {
	not matches_any(layer.deny, name)
	some group in plugin_groups(name)
	group in layer.allow
}

plugin_groups(name) := ["group:plugins", "bundle-mcp"] if {
	contains(name, "__")
} else := ["group:plugins"]

# The allow lists, shortest first; the earlier layer wins a tie.
allow_lists(layers) := [ranked[2] | some ranked in sort([[layer.size, index, layer.allow] |
	some index, layer in layers
	layer.size > 0
])]
