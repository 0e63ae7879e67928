package remit.audit

import data.remit.access
import data.remit.lib

sandboxed := [agent | some agent in input.agents; access.sandboxes_workers(agent.sandbox)]

# The back end remit has no use for a scope, for binds or for any other setting of a container.
in_containers := [agent | some agent in sandboxed; not agent.id in on_kernel]

about_agent(rule, agent, path, text) := finding(rule, "agent", agent.id, path, sprintf("agent %s %s", [agent.id, text]))

# The kinds of way to the host that an agent has from inside its sandbox.
exits(id) := {given.kind | some given in left_to(id, beyond)} if {
	beyond := {given | some own in sessions[id]; own.actor.sandboxed; some given in own.paths; given.place.path == "/"}
}

sessions_outside(agent) := ["its main session"] if {
	agent.sandbox.mode == "non-main"
} else := ["every session", "its main session"]

# A further tool for reading, for writing or on the host gives no more than the first.
power(name) := object.get({"read": "read", "write": "write", "host": "a tool on the host"}, class, name) if {
	class := access.tool_table[name].class
}

bind_fault(_, bind) := "is not of the form source:target[:options]" if bind.source == ""

bind_fault(agent, bind) := sprintf("lets its sandbox reach %s, outside the workspace", [bind.resolved]) if {
	bind.source != ""
	not lib.within(agent.workspace.path, bind.resolved)
} else := sprintf("could replace what is at %s", [bind.target]) if {
	lib.reserved_target(bind)
}

# What each sandbox is given: as configured for an agent, and as seen where the config does not explain a container.
sandboxes contains {
	"kind": "agent", "id": agent.id, "who": sprintf("the sandbox of agent %s", [agent.id]),
	"network": agent.sandbox.network, "readOnlyRoot": agent.sandbox.readOnlyRoot,
	"capable": keeps_capabilities(agent.sandbox.capDrop, [], false),
	"powers": powers(agent.sandbox.capDrop, [], false),
} if {
	some agent in sandboxed
	agent.sandbox.backend in {"docker", "podman"}
}

sandboxes contains {
	"kind": "container", "id": container.id, "who": sprintf("container %s", [container.name]),
	"network": container.network, "readOnlyRoot": container.readOnlyRoot,
	"capable": keeps_capabilities(container.capDrop, container.capAdd, container.privileged),
	"powers": powers(container.capDrop, container.capAdd, container.privileged),
} if {
	some container in unexplained
	container.kind == "sandbox"
}

powers(dropped, added, privileged) := array.flatten([
	sprintf("drops [%s]", [lib.listed(sort(dropped))]),
	[sprintf("adds %s", [name]) | some name in added],
	["privileged" | privileged],
])

keeps_capabilities(dropped, added, privileged) := false if {
	"ALL" in {upper(name) | some name in dropped}
	added == []
	not privileged
} else := true

# METADATA
# title: Nothing confines an agent
# description: >-
#   Outside a sandbox an agent reaches all that the Gateway's user does. Mode `non-main` leaves its main session
#   outside. `tools.fs.workspaceOnly` binds only the file tools, so it confines an agent only if that has no
#   `sessions_spawn`, and no tool that works on the host, such as `exec`, `terminal`, `browser` or `nodes`.
# custom:
#   id: agent-unconfined
#   code: sandbox.off
#   severity: warning
#   setting: sandbox.mode
#   fix: >-
#     Set the agent's `tools.fs.workspaceOnly` to true, and deny the tools that get past it. If it needs commands, run
#     `remit confine AGENT`, or set its `sandbox.mode` to `all` and its `sandbox.workspaceAccess` to `rw` for Docker.
#     An entry in the grants file keeps it to the folders that you name, and needs no container.
findings contains covering(found, array.concat([power(name) | some name in tools], sessions_outside(agent))) if {
	some agent in input.agents
	not agent.id in narrowed_agents
	main := sessions[agent.id][0]
	roams(main)
	tools := access.roaming_tools(main.actor)
	text := sprintf("runs %s without a sandbox, and could reach every file of the Gateway's user with %s", [
		sessions_outside(agent)[0],
		lib.listed(tools),
	])
	found := object.union(about_agent(rego.metadata.rule(), agent, "/", text), {"fix": ways_to_confine(main)})
}

# METADATA
# title: An agent can run elevated commands
# description: Elevated commands run on the host, outside the sandbox.
# custom:
#   id: agent-elevated
#   code: sandbox.elevated
#   severity: error
#   setting: tools.elevated
#   fix: Set the agent's `tools.elevated.enabled` to false.
findings contains about_agent(rego.metadata.rule(), agent, "/", "may leave its sandbox with elevated commands") if {
	some agent in sandboxed
	exits(agent.id) & {"elevated", "elevated_for_senders"} != set()
}

# METADATA
# title: An agent's commands run outside its sandbox
# description: An exec host other than `auto` or `sandbox` sends shell commands to the Gateway's machine or to a node.
# custom:
#   id: agent-exec-on-host
#   code: sandbox.exec_override
#   severity: error
#   setting: tools.exec.host
#   fix: Set the agent's `tools.exec.host` to `sandbox`.
findings contains covering(about_agent(rego.metadata.rule(), agent, "/", text), [agent.sandbox.execHost]) if {
	some agent in sandboxed
	"exec_host" in exits(agent.id)
	text := sprintf("could run any command outside its sandbox (exec host %s)", [agent.sandbox.execHost])
}

# METADATA
# title: An agent's JavaScript runs outside its sandbox
# description: >-
#   Under Code Mode a model calls its tools from JavaScript. The default executor, `node`, runs that in the
#   Gateway's own process, and is no security boundary.
# custom:
#   id: agent-javascript-on-host
#   code: runtime.code_mode
#   severity: warning
#   setting: tools.codeMode
#   fix: Set the agent's `tools.codeMode.executor` to `quickjs`.
findings contains covering(about_agent(rego.metadata.rule(), agent, "/", text), models) if {
	some agent in sandboxed
	not has_gap(agent, "runtime.code_mode")
	runtimes := array.flatten([agent.runtimes, agent.sideRuntimes, [runtime |
		some session in agent.sessions
		some runtime in session.runtimes
	]])
	models := sort({runtime.via | some runtime in runtimes; runtime.id == "code-mode"})
	models != []
	text := sprintf("could run JavaScript on the host (Code Mode with %s)", [lib.listed(models)])
}

# METADATA
# title: An agent can drive the host's browser
# description: The host's browser reaches the user's files and signed-in accounts.
# custom:
#   id: agent-host-browser
#   code: sandbox.host_browser
#   severity: warning
#   setting: sandbox.browser.allowHostControl
#   fix: Set the agent's `sandbox.browser.allowHostControl` to false.
findings contains about_agent(rego.metadata.rule(), agent, "", "could use the accounts of the host's browser") if {
	some agent in sandboxed
	"host_browser" in exits(agent.id)
	not keeps_its_tools(agent.id)
}

# METADATA
# title: An isolation check is switched off
# description: The `dangerouslyAllow…` flags let a container mount outside folders or join another's namespaces.
# custom:
#   id: isolation-check-off
#   code: sandbox.dangerous_override
#   severity: error
#   setting: sandbox.docker
#   fix: Remove the flag from the agent's `sandbox.docker`.
findings contains covering(about_agent(rego.metadata.rule(), agent, "", text), agent.sandbox.overrides) if {
	some agent in in_containers
	agent.sandbox.overrides != []
	text := sprintf("has %s on, so its sandbox could reach the host", [lib.listed(agent.sandbox.overrides)])
}

# METADATA
# title: Several sessions share a sandbox
# description: Under any scope but `session`, several sessions share one container's files and processes.
# custom:
#   id: sandbox-shared
#   code: sandbox.shared
#   severity: warning
#   setting: sandbox.scope
#   fix: Set the agent's `sandbox.scope` to `session`.
findings contains covering(about_agent(rego.metadata.rule(), agent, "", text), ["scope agent", scope]) if {
	some agent in in_containers
	agent.sandbox.scope != "session"
	scope := sprintf("scope %s", [agent.sandbox.scope])
	text := sprintf("shares a sandbox (%s), so one session could tamper with the next", [scope])
}

# METADATA
# title: A bind leads out of the workspace
# description: >-
#   A bind's source must lead into the agent's workspace, and its target must not be `/workspace` or `/agent` or
#   below them.
# custom:
#   id: bind-outside-workspace
#   code: sandbox.unsafe_bind
#   severity: warning
#   setting: sandbox.docker.binds
#   fix: Remove the bind, or move its source into the workspace.
findings contains covering(about_agent(rego.metadata.rule(), agent, bind.resolved, text), [bind.spec]) if {
	some agent in in_containers
	some bind in agent.sandbox.binds
	not bind.resolved in {mount.source.path | some mount in agent.binds; sensitive(mount.source)}
	text := sprintf("has the bind %s, which %s", [bind.spec, bind_fault(agent, bind)])
}

# METADATA
# title: A sandbox has a network
# description: With a network, a worker can send out what it reads, and call services that trust this host.
# custom:
#   id: sandbox-networked
#   code: sandbox.network
#   severity: warning
#   setting: sandbox.docker.network
#   fix: Set the agent's `sandbox.docker.network` to `none`, and remove containers that were made before.
findings contains covering(finding(rego.metadata.rule(), sandbox.kind, sandbox.id, "", message), [sandbox.network]) if {
	some sandbox in sandboxes
	lower(trim_space(sandbox.network)) != "none"
	message := sprintf("%s has the network %q, so a worker could send out what it reads", [sandbox.who, sandbox.network])
}

# METADATA
# title: A sandbox's root is writable
# description: With a writable root, a worker can replace the programs that later commands run.
# custom:
#   id: sandbox-root-writable
#   code: sandbox.writable_root
#   severity: warning
#   setting: sandbox.docker.readOnlyRoot
#   fix: Set the agent's `sandbox.docker.readOnlyRoot` to true, and remove containers that were made before.
findings contains finding(rego.metadata.rule(), sandbox.kind, sandbox.id, "", message) if {
	some sandbox in sandboxes
	not sandbox.readOnlyRoot
	message := sprintf("%s has a writable root, so a worker could replace its programs", [sandbox.who])
}

# METADATA
# title: A sandbox keeps capabilities
# description: Capabilities let root in a container ignore file permissions, and make an escape easier.
# custom:
#   id: sandbox-keeps-capabilities
#   code: sandbox.capabilities
#   severity: warning
#   setting: sandbox.docker.capDrop
#   fix: Put `ALL` in the agent's `sandbox.docker.capDrop`, and remove containers that were made before.
findings contains covering(finding(rego.metadata.rule(), sandbox.kind, sandbox.id, "", message), sandbox.powers) if {
	some sandbox in sandboxes
	sandbox.capable
	message := sprintf("%s keeps capabilities, with which a worker could override file permissions", [sandbox.who])
}
