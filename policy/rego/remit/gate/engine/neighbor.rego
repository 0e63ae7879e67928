package remit.gate.engine

import data.remit.lib

neighbor_owner(neighbor) := sprintf("shared by %s", [neighbor.sharedBy]) if {
	neighbor.sharedBy != ""
} else := sprintf("of agent %s", [neighbor.agent]) if {
	neighbor.agent != ""
} else := "of no agent"

# METADATA
# title: No other container can write the workspace
# description: >-
#   A running container of another agent, or of no agent, has a writable mount that is, contains or lies inside
#   the workspace. It can change what the worker reads and runs. The Gateway's own container does not count.
# custom:
#   id: no-writing-neighbor
#   code: sandbox.neighbor
#   stage: engine
#   step: 194
#   fix: Stop that container or make its mount read-only, unless you mean the folder to be shared.
warn contains lib.reason(rego.metadata.rule(), message) if {
	answered
	some neighbor in input.container.neighbors
	not neighbor.gateway
	neighbor.name != input.container.name
	message := sprintf("container %s, %s, can write %s", [neighbor.name, neighbor_owner(neighbor), neighbor.path])
}
