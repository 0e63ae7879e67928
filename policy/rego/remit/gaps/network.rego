# No hook sees what a command does with its network.
package remit.gaps

import data.remit.access
import data.remit.lib

# METADATA
# title: A confined agent's network leads to a service that gives the host
# description: >-
#   With `network`, the commands of an agent on the back end `remit` reach the host's own ports. That gives them the
#   whole host if the Gateway asks for no credential, trusts local programs, or has a credential that the agent can
#   read. So does a container engine on TCP, and a browser's debugging port. remit knows only what the config and the
#   environment tell.
# custom:
#   id: gap-network
#   code: grants.network
#   severity: error
#   setting: grants
#   fix: Close the service as the finding says, or take the agent's network away.
found contains object.union(gap(rego.metadata.rule(), agent, "/", text), {"fix": fix}) if {
	some agent in agents
	some service in access.open_services(access.chat_of(agent))
	text := sprintf("can reach the whole host, since its network leads to %s", [service.what])
	fix := sprintf(
		"%s Or take its network away: `%s grant %s --remove --network`.",
		[service.fix, lib.program.remit, agent.id],
	)
}
