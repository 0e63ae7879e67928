package remit.gate.worker

import data.remit.access
import data.remit.lib

sandbox_setting(key, value) := lib.setting(input.agent.sandboxKey, key, value)

about_agent(text) := sprintf("agent %s %s", [input.agent.id, text])

obstacles := access.sandbox_obstacles(input.sandbox)

not_elevated := lib.setting(input.agent.toolsKey, ["elevated", "enabled"], false)

# METADATA
# title: The agent's workers are sandboxed
# description: >-
#   Only a sandbox keeps a restricted worker inside its folder. While it is off, the other sandbox
#   rules are judged as if it were on.
# custom:
#   id: sandbox-on
#   code: sandbox.off
#   stage: confinement
#   step: 100
#   fix: Turn the agent's sandbox on.
deny contains lib.curable(rego.metadata.rule(), about_agent("runs its workers without a sandbox"), cure) if {
	confined
	"no_sandbox" in obstacles
	cure := sandbox_setting(["mode"], "all")
}

# METADATA
# title: Each worker has a sandbox of its own
# description: Under any scope but `session`, several sessions share one container's files and processes.
# custom:
#   id: sandbox-per-session
#   code: sandbox.shared
#   stage: confinement
#   step: 120
#   fix: Give each session of the agent its own sandbox.
deny contains lib.curable(rego.metadata.rule(), message, sandbox_setting(["scope"], "session")) if {
	confined
	input.sandbox.scope != "session"
	message := about_agent(sprintf("shares a sandbox between sessions (scope %s)", [input.sandbox.scope]))
}

# METADATA
# title: No isolation check is switched off
# description: The `dangerouslyAllow…` flags let a container mount outside folders or join another's namespaces.
# custom:
#   id: isolation-checks-on
#   code: sandbox.dangerous_override
#   stage: confinement
#   step: 130
#   fix: Turn the override off for this agent.
deny contains lib.curable(rego.metadata.rule(), about_agent(sprintf("has %s on", [flag])), cure) if {
	confined
	some flag in input.sandbox.overrides

	# A container: network is valid only under its override, so it has to go first.
	isolate := [change |
		flag == "dangerouslyAllowContainerNamespaceJoin"
		startswith(lower(trim_space(input.sandbox.network)), "container:")
		some change in sandbox_setting(["docker", "network"], "none")
	]
	cure := array.concat(isolate, sandbox_setting(["docker", flag], false))
}

# METADATA
# title: The agent cannot run elevated
# description: Elevated commands run on the host, outside the sandbox.
# custom:
#   id: elevated-off
#   code: sandbox.elevated
#   stage: confinement
#   step: 140
#   fix: Turn elevated execution off for this agent.
deny contains lib.curable(rego.metadata.rule(), about_agent("may run elevated commands on the host"), not_elevated) if {
	confined
	"elevated" in obstacles
}

# METADATA
# title: The agent's commands run in the sandbox
# description: An exec host other than `auto` or `sandbox` sends shell commands to the Gateway's machine or to a node.
# custom:
#   id: exec-in-sandbox
#   code: sandbox.exec_override
#   stage: confinement
#   step: 150
#   fix: Keep this agent's commands in its sandbox.
deny contains lib.curable(rego.metadata.rule(), message, cure) if {
	confined
	"exec_host" in obstacles
	not access.exec_stays_inside(input.session.execHost)
	message := about_agent(sprintf("runs commands outside its sandbox (exec host %s)", [input.sandbox.execHost]))
	cure := lib.setting(input.agent.toolsKey, ["exec", "host"], "sandbox")
}

# METADATA
# title: The worker cannot drive the host's browser
# description: The host's browser reaches the user's files and signed-in accounts.
# custom:
#   id: host-browser-off
#   code: sandbox.host_browser
#   stage: confinement
#   step: 160
#   fix: Turn host browser control off for this agent.
deny contains lib.curable(rego.metadata.rule(), about_agent("may control the host's browser"), cure) if {
	confined
	input.sandbox.hostBrowser
	cure := sandbox_setting(["browser", "allowHostControl"], false)
}

# METADATA
# title: The worker cannot read other sessions
# description: With both visibility settings open, a sandboxed worker reads the transcripts of unconfined sessions.
# custom:
#   id: other-sessions-hidden
#   code: sandbox.host_sessions
#   stage: confinement
#   step: 170
#   fix: Limit sandboxed sessions to the ones that they spawned. This setting exists only for all agents at once.
deny contains lib.curable(rego.metadata.rule(), "sandboxed workers can read sessions outside their sandbox", cure) if {
	confined
	input.sandbox.sessionTools != "spawned"
	not input.sandbox.sessionVisibility in {"self", "tree"}
	cure := lib.setting(["agents", "defaults", "sandbox"], ["sessionToolsVisibility"], "spawned")
}

# METADATA
# title: The sandbox can write the workspace
# description: Without `rw` access the worker writes to a copy, or to nothing.
# custom:
#   id: workspace-writable
#   code: sandbox.not_writable
#   stage: confinement
#   step: 200
#   fix: Let the agent's sandbox write its own workspace.
deny contains lib.curable(rego.metadata.rule(), message, sandbox_setting(["workspaceAccess"], "rw")) if {
	confined
	input.sandbox.workspaceAccess != "rw"
	message := about_agent(sprintf("cannot write its workspace (workspaceAccess %s)", [input.sandbox.workspaceAccess]))
}

# METADATA
# title: No sender can raise the agent to elevated
# description: >-
#   An unset `tools.elevated.enabled` passes OpenClaw's gate, but counts as on when a sender in `allowFrom` writes
#   to a session. That sender's commands then run on the host.
# custom:
#   id: no-elevated-sender
#   code: sandbox.elevated
#   stage: confinement
#   step: 141
#   fix: Turn elevated execution off for this agent.
warn contains lib.curable(rego.metadata.rule(), message, not_elevated) if {
	confined
	access.elevated_for_senders(input.sandbox, input.sandbox.elevatedFor)
	message := about_agent(sprintf("runs elevated commands for senders on %s", [lib.listed(input.sandbox.elevatedFor)]))
}
