# How to confine an agent, by the least change that does it.
package remit.audit

import data.remit.access
import data.remit.lib

ways_to_confine(main) := "Its grants would hold it, but the file has a mistake. Correct that." if {
	main.actor.agent.id in input.grants.inDoubt
} else := "Its grants would hold it. Have the plugin enforce them, as the finding `grants.unenforced` says." if {
	main.actor.agent.id in input.grants.bound
} else := confinement(main) if {
	main.actor.agent.grants.host
} else := concat(" ", [
	confinement(main),
	"Or keep it to the folders that it needs, with no container and no commands on the host:",
	sprintf("run %s.", [granting(main.actor.agent.id)]),
])

confinement(main) := sprintf("Keep the agent to its workspace: %s.", [tool_changes(main)]) if {
	not access.has(main.actor, {"shell"})
} else := sprintf("Put the agent's main session in its sandbox too: %s.", [sandbox_changes(main)]) if {
	main.actor.agent.sandbox.mode == "non-main"
} else := concat(" ", [
	sprintf("On Linux, run %s, and the kernel holds it to its own folders.", [confining(main.actor.agent.id)]),
	sprintf("Or, if it needs no commands, keep it to its workspace: %s.", [tool_changes(main)]),
	sprintf("Or run its commands in a container: %s.", [sandbox_changes(main)]),
])

confining(id) := sprintf("`%s confine %s`", [lib.program.remit, id])

# A sandbox that is merely turned on does not have its agent's workspace.
sandbox_changes(main) := concat("; ", array.flatten([
	"set its `sandbox.mode` to `all`, its `sandbox.scope` to `session` and its `sandbox.workspaceAccess` to `rw`",
	code_mode_change(main),
]))

code_mode_change(main) := [closing.code_mode | "code_mode" in {given.kind | some given in main.paths}]

tool_changes(main) := concat("; ", array.flatten([
	[sprintf("add %s to its `tools.deny`", [lib.listed(tools)]) | tools := ways_past(main.actor); tools != []],
	["set its `tools.fs.workspaceOnly` to true" | "files" in main.actor.roots; not main.actor.agent.workspaceOnly],
	code_mode_change(main),
]))

# The tools that tools.fs.workspaceOnly does not hold back.
ways_past(actor) := access.of_class(actor.tools, union({
	access.host_classes,
	{"spawn" | "files" in actor.roots},
	{"schedule" | input.gateway.triggers},
}))

# The ways to the whole host that no other finding names, by the kind of their path.
closing := {
	"code_mode": "set its `tools.codeMode.executor` to `quickjs`",
	"schedule": "add automations to its `tools.deny`",
	"unclassified": "deny it the tools of that server or plugin",
	"runtime": "give it a model that runs in OpenClaw's own runtime",
}

# Code Mode beside a sandbox is a finding of its own.
unnamed_ways(agent) := {given |
	named := {"code_mode" | access.sandboxes_workers(agent.sandbox)}
	some own in sessions[agent.id]
	some given in own.paths
	closing[given.kind]
	not given.kind in named
}

roams(main) if {
	not main.actor.sandboxed
	access.roaming_tools(main.actor) != []
}

# METADATA
# title: A confined agent still has a way to the host
# description: >-
#   Neither a sandbox nor `tools.fs.workspaceOnly` holds back a scheduled command, an MCP server or a plugin on the
#   host, a CLI runtime, or Code Mode with the `node` executor. The access map has such an agent at `/`.
# custom:
#   id: agent-unbounded
#   code: access.unbounded
#   severity: info
#   setting: tools
#   fix: Nothing, if you trust what is named. Otherwise take it from the agent.
findings contains covering(object.union(found, {"fix": fix}), ways) if {
	some agent in input.agents
	not agent.id in narrowed_agents # it is refused them, or they are gaps
	not keeps_its_tools(agent.id)
	not roams(sessions[agent.id][0])
	open := unnamed_ways(agent)
	ways := sort({given.via | some given in open})
	ways != []
	text := sprintf("could still reach the host via %s", [lib.listed(ways)])
	found := about_agent(rego.metadata.rule(), agent, "/", text)
	fix := sprintf("To close that for the agent, %s.", [concat("; ", sort({closing[given.kind] | some given in open}))])
}
