package remit.gate.engine

import data.remit.lib

# An engine that the Gateway does not use also answers that there is no container.
unseen := sprintf("the engine at %s has no container for this worker", [input.engine.endpoint]) if {
	answered
	input.container.state == "absent"
}

default silence := "the engine was not asked"

silence := input.engine.problem if input.engine.problem != ""

# METADATA
# title: The engine answers
# description: Without the engine, neither the image nor an existing container can be verified.
# custom:
#   id: engine-answers
#   code: docker.unavailable
#   stage: engine
#   step: 190
#   blocksSandbox: true
#   fix: Start the engine, or point DOCKER_HOST (for Podman, CONTAINER_HOST) at the one that the Gateway uses.
deny contains lib.reason(rego.metadata.rule(), silence) if not answered

# METADATA
# title: The sandbox image exists
# description: OpenClaw neither pulls nor builds the image when it starts a worker.
# custom:
#   id: image-exists
#   code: sandbox.image_missing
#   stage: engine
#   step: 192
#   blocksSandbox: true
#   fix: Build or pull the image on this engine.
deny contains lib.reason(rego.metadata.rule(), message) if {
	answered
	not input.engine.imagePresent
	message := sprintf("the engine at %s has no image %s", [input.engine.endpoint, input.sandbox.image])
}

# METADATA
# title: The container of a starting worker is on this engine
# description: >-
#   By the time the Gateway asks, OpenClaw has created the worker's container. If remit finds none, it is
#   looking at another engine or expects another container, and has verified nothing.
# custom:
#   id: starting-container-found
#   code: sandbox.missing
#   stage: engine
#   step: 194
#   fix: Give remit the Gateway's DOCKER_HOST, CONTAINER_HOST or context, then compare with `remit sandbox`.
deny contains lib.reason(rego.metadata.rule(), unseen) if input.starting

# METADATA
# title: A container that OpenClaw has recorded is on this engine
# description: OpenClaw's registry names the worker's container. Either it was removed, or this is another engine.
# custom:
#   id: recorded-container-found
#   code: sandbox.missing
#   stage: engine
#   step: 194
#   fix: If nobody removed the container, point DOCKER_HOST, DOCKER_CONTEXT or CONTAINER_HOST at the Gateway's engine.
warn contains lib.reason(rego.metadata.rule(), sprintf("%s, but OpenClaw's registry has one", [unseen])) if {
	not input.starting
	input.container.registered
}

# METADATA
# title: remit sees the paths that the Gateway sees
# description: >-
#   A container that looks like the Gateway has the state directory under another name than the engine has. Without a
#   path map, what remit finds about folders and mounts may be wrong.
# custom:
#   id: paths-mapped
#   code: path.unmapped
#   stage: engine
#   step: 195
#   blocksSandbox: true
#   fix: Run remit where the Gateway runs, and pass that map to `remit check` and `remit plugin install`.
warn contains lib.reason(rego.metadata.rule(), message) if {
	input.engine.missingPathMap != ""
	missing := input.engine.missingPathMap
	message := sprintf("cannot verify paths: the Gateway runs in a container, and needs %s", [missing])
}
