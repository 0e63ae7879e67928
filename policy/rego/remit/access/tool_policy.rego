# OpenClaw's tool policy: a tool must pass every layer. A tool is {name, plugin}, and a core tool's plugin is "".
package remit.access

# A card's worker reports with these, and dispatch adds them to its profiles.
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

# The entries that stand for a tool besides its name.
groups(tool) := set() if {
	tool.plugin == ""
} else := {"group:plugins", tool.plugin} | {"bundle-mcp" | contains(tool.name, "__")}

listed_in(entries, tool) if {
	matches_any(entries, tool.name)
} else if {
	some group in groups(tool)
	group in entries
}

admits(allow, tool) if {
	allow == []
} else if {
	listed_in(allow, tool)
} else if {
	tool.name == "apply_patch"
	matches_any(allow, "write")
} else if {
	# Where a provider's names are known only as a pattern, a wildcard that can meet it admits some of them.
	contains(tool.name, "*")
	some entry in allow
	contains(entry, "*")
	may_meet(split(tool.name, "*")[0], split(entry, "*")[0])
}

# The arguments are what the two patterns have before their first *.
may_meet(name, entry) if startswith(name, entry)

may_meet(name, entry) if {
	name != ""
	startswith(entry, name)
}

lets_through(layer, tool) if {
	admits(layer.allow, tool)
	not listed_in(layer.deny, tool)
}

available(layers, tool) if every layer in layers { lets_through(layer, tool) }

# A tool as OpenClaw's check before a dispatch sees it, which knows no plugin's group.
by_name(name) := {"name": name, "plugin": ""}

# A tool as a run sees it, from an agent's tool facts. Of another plugin's tool only the name is known.
at_run_time(tools, name) := {"name": name, "plugin": "workboard"} if {
	name in tools.workboard
} else := by_name(name) if {
	name in tools.core
} else := {"name": name, "plugin": name}

# The layers that apply to one kind of session.
layers_of(layers, sandboxed, worker) := array.concat(
	[with_reporting(layer, worker) |
		idle := {"sandbox" | not sandboxed} | {"subagent" | not worker}
		some layer in layers
		not layer.name in idle
	],
	[{"name": "dispatch", "allow": [], "deny": [], "asks": required_tools} | worker],
)

with_reporting(layer, worker) := {"name": layer.name, "allow": allow, "deny": layer.deny, "asks": layer.asks} if {
	worker == true
	layer.name in {"profile", "provider profile"}
	layer.allow != []
	allow := array.concat(layer.allow, required_tools)
} else := {"name": layer.name, "allow": layer.allow, "deny": layer.deny, "asks": layer.asks}

# The allow lists, shortest first; the earlier layer wins a tie.
allow_lists(layers) := [ranked[2] | some ranked in sort([[layer.size, index, layer.allow] |
	some index, layer in layers
	layer.size > 0
])]

# The tools for which OpenClaw refuses a restricted card. It examines only the shortest list.
refused_tools(tools) := {name |
	some name in allow_lists(tools.layers)[0]
	not name in tools.confined
	not name in tools.workboard
	available(tools.layers, by_name(name))
}
