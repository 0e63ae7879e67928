# The tools of MCP servers, and of the plugins that a release does not bundle.
package remit.access

# Those on the host that some layers offer, each with an entry. A name may be a pattern.
provided_tools(layers) := object.union(
	{name: unknown_entry |
		some name in (unknown_tools(layers) | provided_names(layers))
		not is_remote(provider_tools, name)
	},
	{tool.name: tool |
		some provider in input.gateway.providers
		some tool in provider.known
		available(layers, {"name": tool.name, "plugin": lower(provider.name)})
	},
)

unknown_entry := {"class": "", "exits": [{"kind": "unknown", "param": ""}]}

provided_names(layers) := {name |
	some provider in input.gateway.providers
	some name in provider.tools
	not name in any_names
	available(layers, {"name": name, "plugin": lower(provider.name)})
}

# What stands for the tools of a plugin that does not name them.
any_names := {"*", "*__*"}

provider_tools := {
	"remoteTools": {name | some provider in input.gateway.providers; not provider.onHost; some name in provider.tools},
	"hostTools": {name |
		some provider in input.gateway.providers
		provider.onHost
		some name in provider.tools
		contains(name, "__")
		not name in any_names
	},
}

# Whether only a server on another machine can have given a tool. A CLI runtime puts mcp__ before the name.
is_remote(sources, name) if {
	spellings := {name, trim_prefix(name, "mcp__")}
	some spelt in spellings
	matches_any(sources.remoteTools, spelt)
	every other in spellings {
		not matches_any(sources.hostTools, other)
	}
}
