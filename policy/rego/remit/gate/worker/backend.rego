package remit.gate.worker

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
