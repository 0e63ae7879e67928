package remit.gate.container

import data.remit.lib

stale if {
	not input.container.unknownRecipe
	not hash_matches
}

hash_matches if {
	input.container.hash != ""
	input.container.hash == input.container.expectedHash
}

# OpenClaw recreates a stale container only once it has stopped or been idle for five minutes.
# For a worker that is starting, that moment has passed.
replaceable if {
	not input.starting
	input.container.state == "stopped"
}

replaceable if {
	not input.starting
	input.container.registered
	input.container.idleSeconds >= 300
}

# METADATA
# title: The container is this worker's own
# description: A container with the worker's name but another session's label holds that session's files and processes.
# custom:
#   id: container-own
#   code: sandbox.shared
#   stage: container
#   step: 122
#   fix: Remove the container once its session is finished with it. OpenClaw makes a new one at the next start.
deny contains lib.reason(rego.metadata.rule(), message) if {
	input.container.session != input.container.expectedSession
	message := sprintf("container %s belongs to session %q", [input.container.name, input.container.session])
}

# METADATA
# title: No container with old settings is in use
# description: >-
#   The container's hash is absent or not that of today's settings. It runs, and was used in the last
#   five minutes or has no registry row, so OpenClaw leaves it in place and refuses the card.
# custom:
#   id: no-stale-container-in-use
#   code: sandbox.stale
#   stage: container
#   step: 191
#   fix: Stop or remove the container. OpenClaw makes a new one at the next start.
deny contains lib.reason(rego.metadata.rule(), message) if {
	stale
	not replaceable
	message := sprintf("container %s was made with other settings and is still in use", [input.container.name])
}

# METADATA
# title: No container with old settings is left over
# description: The container's hash is not that of today's settings. It is stopped or idle, so OpenClaw recreates it.
# custom:
#   id: no-stale-container-left
#   code: sandbox.stale
#   stage: container
#   step: 191
#   fix: Nothing, unless you need files from the container that are outside its workspace.
warn contains lib.reason(rego.metadata.rule(), message) if {
	stale
	replaceable
	message := sprintf("container %s was made with other settings; OpenClaw will recreate it", [input.container.name])
}
