package remit.audit

import data.remit.lib

sandboxed := [agent | some agent in input.agents; agent.sandbox.mode != "off"]

about_agent(rule, agent, path, text) := finding(rule, "agent", agent.id, path, sprintf("agent %s %s", [agent.id, text]))

elevation_on(agent) if agent.sandbox.elevatedGlobal == "on"

# Unless it is turned off, elevation is open to the senders that the config lists.
elevation_on(agent) if {
	agent.sandbox.elevatedGlobal == "unset"
	agent.elevatedFor != []
}

bind_fault(_, bind) := "is not of the form source:target[:options]" if bind.source == ""

bind_fault(agent, bind) := sprintf("lets its sandbox reach %s, outside the workspace", [bind.resolved]) if {
	bind.source != ""
	not lib.within(agent.workspace.path, bind.resolved)
} else := sprintf("could replace what is at %s", [bind.target]) if {
	lib.within_any(["/workspace", "/agent"], bind.target)
}

# What each sandbox is given: as configured for an agent, and as seen where the config does not explain a container.
grants contains {
	"kind": "agent", "id": agent.id, "who": sprintf("the sandbox of agent %s", [agent.id]),
	"network": agent.sandbox.network, "readOnlyRoot": agent.sandbox.readOnlyRoot,
	"capable": keeps_capabilities(agent.sandbox.capDrop, [], false),
} if {
	some agent in sandboxed
	agent.sandbox.backend in {"docker", "podman"}
}

grants contains {
	"kind": "container", "id": container.id, "who": sprintf("container %s", [container.name]),
	"network": container.network, "readOnlyRoot": container.readOnlyRoot,
	"capable": keeps_capabilities(container.capDrop, container.capAdd, container.privileged),
} if {
	some container in unexplained
	container.kind == "sandbox"
}

keeps_capabilities(dropped, added, privileged) := false if {
	"ALL" in {upper(name) | some name in dropped}
	added == []
	not privileged
} else := true

# METADATA
# title: Something confines the agent
# description: >-
#   Outside a sandbox an agent reaches all that the Gateway's user does. Mode `non-main` leaves its main session
#   outside. `tools.fs.workspaceOnly` binds only the file tools, so it confines an agent only if that has none
#   of `exec`, `terminal`, `browser`, `nodes` and `gateway`.
# custom:
#   code: sandbox.off
#   severity: warning
#   fix: Set the agent's `sandbox.mode` to `all`.
findings contains about_agent(rego.metadata.rule(), agent, "/", text) if {
	some agent in input.agents
	agent.sandbox.mode != "all"
	tools := host_tools(agent)
	tools != []
	text := sprintf("runs %s without a sandbox, and could reach every file of the Gateway's user with %s", [
		object.get({"non-main": "its main session"}, agent.sandbox.mode, "every session"),
		lib.listed(tools),
	])
}

# METADATA
# title: The agent cannot run elevated
# description: Elevated commands run on the host, outside the sandbox.
# custom:
#   code: sandbox.elevated
#   severity: error
#   fix: Set the agent's `tools.elevated.enabled` to false.
findings contains about_agent(rego.metadata.rule(), agent, "/", "may leave its sandbox with elevated commands") if {
	some agent in sandboxed
	elevation_on(agent)
	agent.sandbox.elevatedAgent != "off"
}

# METADATA
# title: The agent's commands run in the sandbox
# description: An exec host other than `auto` or `sandbox` sends shell commands to the Gateway's machine or to a node.
# custom:
#   code: sandbox.exec_override
#   severity: error
#   fix: Set the agent's `tools.exec.host` to `sandbox`.
findings contains about_agent(rego.metadata.rule(), agent, "/", text) if {
	some agent in sandboxed
	not agent.sandbox.execHost in {"auto", "sandbox"}
	text := sprintf("could run any command outside its sandbox (exec host %s)", [agent.sandbox.execHost])
}

# METADATA
# title: The agent cannot drive the host's browser
# description: The host's browser reaches the user's files and signed-in accounts.
# custom:
#   code: sandbox.host_browser
#   severity: warning
#   fix: Set the agent's `sandbox.browser.allowHostControl` to false.
findings contains about_agent(rego.metadata.rule(), agent, "", "could use the accounts of the host's browser") if {
	some agent in sandboxed
	agent.sandbox.hostBrowser
}

# METADATA
# title: No isolation check is switched off
# description: The `dangerouslyAllow…` flags let a container mount outside folders or join another's namespaces.
# custom:
#   code: sandbox.dangerous_override
#   severity: error
#   fix: Remove the flag from the agent's `sandbox.docker`.
findings contains about_agent(rego.metadata.rule(), agent, "", text) if {
	some agent in sandboxed
	agent.sandbox.overrides != []
	text := sprintf("has %s on, so its sandbox could reach the host", [lib.listed(agent.sandbox.overrides)])
}

# METADATA
# title: Each session has a sandbox of its own
# description: Under any scope but `session`, several sessions share one container's files and processes.
# custom:
#   code: sandbox.shared
#   severity: warning
#   fix: Set the agent's `sandbox.scope` to `session`.
findings contains about_agent(rego.metadata.rule(), agent, "", text) if {
	some agent in sandboxed
	agent.sandbox.scope != "session"
	text := sprintf("shares a sandbox (scope %s), so one session could tamper with the next", [agent.sandbox.scope])
}

# METADATA
# title: Every bind stays inside the workspace
# description: >-
#   A bind's source must lead into the agent's workspace, and its target must not be `/workspace` or `/agent` or
#   below them.
# custom:
#   code: sandbox.unsafe_bind
#   severity: warning
#   fix: Remove the bind, or move its source into the workspace.
findings contains about_agent(rego.metadata.rule(), agent, bind.resolved, text) if {
	some agent in sandboxed
	some bind in agent.sandbox.binds
	not bind.resolved in {mount.source.path | some mount in agent.binds; sensitive(mount.source)}
	text := sprintf("has the bind %s, which %s", [bind.spec, bind_fault(agent, bind)])
}

# METADATA
# title: A sandbox has no network
# description: With a network, a worker can send out what it reads, and call services that trust this host.
# custom:
#   code: sandbox.network
#   severity: warning
#   fix: Set the agent's `sandbox.docker.network` to `none`, and remove containers that were made before.
findings contains finding(rego.metadata.rule(), grant.kind, grant.id, "", message) if {
	some grant in grants
	lower(trim_space(grant.network)) != "none"
	message := sprintf("%s has the network %q, so a worker could send out what it reads", [grant.who, grant.network])
}

# METADATA
# title: A sandbox's root is read-only
# description: With a writable root, a worker can replace the programs that later commands run.
# custom:
#   code: sandbox.writable_root
#   severity: warning
#   fix: Set the agent's `sandbox.docker.readOnlyRoot` to true, and remove containers that were made before.
findings contains finding(rego.metadata.rule(), grant.kind, grant.id, "", message) if {
	some grant in grants
	not grant.readOnlyRoot
	message := sprintf("%s has a writable root, so a worker could replace its programs", [grant.who])
}

# METADATA
# title: A sandbox keeps no capabilities
# description: Capabilities let root in a container ignore file permissions, and make an escape easier.
# custom:
#   code: sandbox.capabilities
#   severity: warning
#   fix: Put `ALL` in the agent's `sandbox.docker.capDrop`, and remove containers that were made before.
findings contains finding(rego.metadata.rule(), grant.kind, grant.id, "", message) if {
	some grant in grants
	grant.capable
	message := sprintf("%s keeps capabilities, with which a worker could override file permissions", [grant.who])
}
