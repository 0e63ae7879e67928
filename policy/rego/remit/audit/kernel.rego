# The agents on the sandbox back end remit.
package remit.audit

import data.remit.access

on_kernel := {agent.id |
	some agent in array.concat(input.agents, input.unlisted)
	access.workers_on_kernel(agent.sandbox)
}

walled := {id: access.as_walled(workers[id].agent) | some id in on_kernel}

cards_on_kernel := {card.id | some group in input.cardGroups; group.agent in on_kernel; some card in group.cards}

# Such an agent has them as any bound one does, for the plugin to judge. If it does not, that is a finding of its own.
keeps_its_tools(id) if {
	id in on_kernel
	id in input.grants.bound
}

# With no hook at all, the grants still hold the commands and the file tools of these.
only_kernel_holds(ids) if {
	every id in ids {
		id in on_kernel
		access.sandboxes_main(agents[id].sandbox)
	}
}

# METADATA
# title: An agent on the back end remit cannot run
# description: >-
#   The plugin gives OpenClaw that back end. While it is absent, turned off or too old, or while no sandbox starts,
#   the agent can run no command. It never works outside its sandbox instead.
# custom:
#   id: agent-stranded
#   code: sandbox.stranded
#   severity: error
#   setting: sandbox.backend
#   fix: Take the step that the finding names, or take the agent off that back end.
findings contains object.union(about_agent(rego.metadata.rule(), agent, "", text), {"fix": obstacle.fix}) if {
	obstacle := input.plugin.backendObstacle
	some agent in input.agents
	agent.id in on_kernel
	text := sprintf("is on the back end remit, and cannot work because %s", [obstacle.message])
}
