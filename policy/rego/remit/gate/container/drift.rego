package remit.gate.container

import data.remit.lib

# METADATA
# title: The container really has the configured settings
# description: >-
#   OpenClaw reuses a container, running or stopped, on the word of its hash label. Its real mounts, image, user,
#   capabilities, security options, namespaces, network, devices and limits must be the configured ones too.
# custom:
#   id: container-as-configured
#   code: sandbox.drift
#   stage: container
#   step: 193
#   fix: Remove the container; `remit sandbox` prints the command. OpenClaw makes a new one at the next start.
deny contains lib.reason(rego.metadata.rule(), message) if {
	not stale
	drift := lib.drift(input.container.settings)
	message := sprintf("container %s is not as configured: %s", [input.container.name, drift])
}

# METADATA
# title: The container runs the present image
# description: >-
#   OpenClaw reuses a container after its image has been rebuilt. A run in progress keeps the image that it began with,
#   but no new one starts on it.
# custom:
#   id: container-image-current
#   code: sandbox.drift
#   stage: container
#   step: 193
#   fix: Remove the container with the command that the reason gives. OpenClaw recreates it at the next start.
deny contains object.union(lib.reason(rego.metadata.rule(), message), {"fix": fix}) if {
	not stale
	input.container.imageRebuilt
	message := sprintf("the image %s was rebuilt after container %s was made", [input.sandbox.image, input.container.name])
	engine := object.get(lib.program, lower(input.sandbox.backend), input.sandbox.backend)
	command := sprintf("%s rm --force %s", [engine, input.container.name])
	fix := sprintf("Once no worker uses the container, run `%s`. OpenClaw recreates it at the next start.", [command])
}
