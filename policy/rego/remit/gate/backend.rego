package remit.gate

import data.remit.lib

backend_confines if input.sandbox.backend == "docker"

backend_confines if {
	input.sandbox.backend == "podman"
	input.engine.noPodman == false
}

# METADATA
# title: The sandbox is a Docker or Podman container
# description: Other backends do not confine a local folder, and older releases of OpenClaw have no Podman backend.
# custom:
#   id: backend-supported
#   code: sandbox.backend
#   stage: confinement
#   step: 110
#   fix: Use the docker backend for this agent, or podman where the release has it.
deny contains lib.curable(rego.metadata.rule(), message, sandbox_setting(["backend"], "docker")) if {
	confined
	not backend_confines
	message := about_agent(sprintf("uses the %s backend, with which OpenClaw %s confines no local folder", [
		input.sandbox.backend,
		input.config.release,
	]))
}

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
	engine_answered
	some target in input.container.targets
	lib.overlap(target, "/run/podman-init")
	message := about_agent(sprintf("mounts something at %s, where Podman keeps its init program", [target]))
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
	engine_answered
	input.engine.rootless
	not regex.match(`^(0*[1-9]\d*(:0*[1-9]\d*)?)?$`, input.container.user)
	message := about_agent(sprintf("runs as user %q, which rootless Podman cannot map", [input.container.user]))
}
