package remit.grant

import data.remit.access

# METADATA
# description: >-
#   The ways in which OpenClaw lets one agent hand work to another, whatever the grants say. Each has the kind of the
#   giver's session, and the route as a call's target has it.
# entrypoint: true
offers contains {"from": giver.id, "kind": kind, "to": taker, "route": routes[step.kind]} if {
	some giver in input.agents
	some index, actor in access.own_sessions(giver)
	kind := kinds[index]
	some step in access.offered_steps(actor)
	some taker in hearers[step.hub]
	taker != giver.id
}

kinds := ["main", "chat"]

routes := {"send": "sessions", "spawn": "subagent", "new_card": "new card"}

hearers[hub] contains agent.id if {
	some agent in input.agents
	some hub in (access.agent_hubs(agent) | access.worker_hubs(access.worker_of(agent), false))
}
