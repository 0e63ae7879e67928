# METADATA
# description: A confined worker gets no network.
package custom.gate.no_network

import data.remit.gate

deny contains {
	"code": "custom.no_network",
	"message": sprintf("agent %s gives its workers the network %s", [input.agent.id, input.sandbox.network]),
	"fix": "Set the agent's sandbox.docker.network to none.",
} if {
	gate.confined
	input.sandbox.network != "none"
}
