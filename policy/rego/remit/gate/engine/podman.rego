package remit.gate.engine

import data.remit.lib

# METADATA
# title: No mount hides Podman's init program
# description: Podman keeps it at `/run/podman-init`, and OpenClaw creates no container in which that path is covered.
# custom:
#   id: podman-init-visible
#   code: sandbox.unsafe_config
#   stage: engine
#   step: 192
#   blocksSandbox: true
#   fix: Remove that entry from `docker.tmpfs` or `docker.binds`, or choose another `docker.workdir`.
deny contains lib.reason(rego.metadata.rule(), message) if {
	answered
	some target in input.container.targets
	lib.overlap(target, "/run/podman-init")
	message := sprintf("agent %s mounts something at %s, where Podman keeps its init program", [input.agent.id, target])
}

# METADATA
# title: Rootless Podman can map the sandbox's user
# description: OpenClaw has it map the host's user to that of the container, which must be a number other than 0.
# custom:
#   id: podman-user-mappable
#   code: sandbox.unsafe_config
#   stage: engine
#   step: 192
#   blocksSandbox: true
#   fix: Leave `docker.user` unset, or set it to a UID or UID:GID without a 0.
deny contains lib.reason(rego.metadata.rule(), message) if {
	answered
	input.engine.rootless
	not regex.match(`^(0*[1-9]\d*(:0*[1-9]\d*)?)?$`, input.container.user)
	user := input.container.user
	message := sprintf("agent %s runs as user %q, which rootless Podman cannot map", [input.agent.id, user])
}
