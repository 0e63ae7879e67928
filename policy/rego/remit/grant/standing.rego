# METADATA
# title: What the grants come to
# description: >-
#   The model's answers that `remit grant` and `remit grants` show. Of the audit's input it reads the agents and the
#   gateway.
# schemas:
#   - input: schema.audit.data
package remit.grant

import data.remit.access

# METADATA
# description: What each agent has, by its id.
# entrypoint: true
standings[agent.id] := standing(agent) if some agent in input.agents

standing(agent) := {
	"bound": bound(agent),
	"contained": contained(agent),
	"kernel": kernel(agent),
	"paths": union({held_by(actor) | some actor in access.own_sessions(agent)}),
	"idle": idle(agent),
	"protectedWrites": protected_writes(agent),
}

default bound(_) := false

bound(agent) if access.bound(agent)

held_by(actor) := {access.flattened(given) | some given in access.within_grants(actor.agent, access.paths(actor))}

# Grants only narrow, so one does nothing where OpenClaw itself keeps a session out.
idle(agent) := {object.union(access.flattened(limit), {"keptOutBy": obstacle(actor, limit)}) |
	access.narrowed(agent)
	some actor in access.own_sessions(agent)
	open := {access.flattened(given) | some given in access.paths(actor); by_own_tools(given)}
	some limit in access.allowed(agent)
	limit.kind == "granted"
	not access.holds(open, limit.place.path, limit.writable)
}

by_own_tools(given) if not given.kind in (access.refused_kinds | access.unhooked_kinds)

obstacle(actor, limit) := "sandbox" if {
	actor.sandboxed
} else := "workspaceOnly" if {
	actor.agent.workspaceOnly
	not access.covers(actor.agent.workspace.path, limit.place.path)
} else := "tools"

protected_writes(agent) := {{"path": place.stored, "what": item.what} |
	some place in agent.grants.write
	some item in access.protected_at
	access.seals(item, place.path)
}

default contained(_) := false

# A container holds an agent only if it would with no plugin. Code Mode on Node is a gap of its own.
contained(agent) if {
	access.sandboxes_main(agent.sandbox)
	agent.sandbox.backend in {"docker", "podman"}
	access.breaking_mounts(agent) == set()
	unbound := object.union(agent, {"grants": {"problem": "", "listed": true, "host": true}})
	{given.kind | some given in access.paths(access.main_of(unbound)); given.place.path == "/"} - {"code_mode"} == set()
}

# Whether the kernel holds all its commands and file tools: alone, with the plugin's refusals, or not.
kernel(agent) := "no" if {
	not access.sandboxes_main(agent.sandbox)
} else := "no" if {
	not access.on_kernel(agent.sandbox)
} else := "no" if {
	not access.kernel_holds(access.main_of(agent), access.within_grants(agent, access.paths(access.main_of(agent))))
} else := "with the plugin" if {
	access.shell_exits(agent.sandbox, agent.elevatedFor) != set()
} else := "alone"
