# How to confine an agent whose main session runs on the host, by the least change that does it.
package remit.audit

import data.remit.access
import data.remit.lib

confinement(main) := sprintf("Keep the agent to its workspace: %s.", [tool_changes(main)]) if {
	not access.has(main.actor, {"shell"})
} else := sprintf("Put the agent's main session in its sandbox too: %s.", [sandbox_changes]) if {
	main.actor.agent.sandbox.mode == "non-main"
} else := concat(" ", [
	sprintf("If the agent needs no commands, keep it to its workspace: %s.", [tool_changes(main)]),
	sprintf("If it does, run them in a container: %s.", [sandbox_changes]),
])

# A sandbox that is merely turned on does not have its agent's workspace.
sandbox_changes := "set its `sandbox.mode` to `all` and its `sandbox.workspaceAccess` to `rw`"

tool_changes(main) := concat("; ", array.flatten([
	[sprintf("add %s to its `tools.deny`", [lib.listed(tools)]) | tools := ways_past(main.actor); tools != []],
	["set its `tools.fs.workspaceOnly` to true" | "files" in main.actor.roots; not main.actor.agent.workspaceOnly],
	["set its `tools.codeMode.executor` to `quickjs`" | "code_mode" in {given.kind | some given in main.paths}],
]))

# The tools that tools.fs.workspaceOnly does not hold back.
ways_past(actor) := access.of_class(actor.tools, union({
	access.host_classes,
	{"spawn" | "files" in actor.roots},
	{"schedule" | input.gateway.triggers},
}))
