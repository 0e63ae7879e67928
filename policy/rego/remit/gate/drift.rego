package remit.gate

import data.remit.lib

# METADATA
# title: The container really has the configured settings
# description: >-
#   OpenClaw reuses a container, running or stopped, on the word of its hash label. Its real mounts, image, user,
#   capabilities, security options, namespaces, network, devices and limits must be the configured ones too.
# custom:
#   code: sandbox.drift
#   stage: container
#   step: 193
#   fix: Remove the container; `remit sandbox` prints the command. OpenClaw makes a new one at the next start.
deny contains lib.reason(rego.metadata.rule(), message) if {
	container_exists
	not stale
	drift := lib.drift(input.container.settings)
	message := sprintf("container %s is not as configured: %s", [input.container.name, drift])
}
