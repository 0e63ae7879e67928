package remit.audit

import data.remit.access
import data.remit.lib

verb(true) := "write"

verb(false) := "read"

who(subject) := "the Gateway" if {
	subject.kind == "config"
} else := sprintf("%s %s", [subject.kind, subject.id])

# The holder and the path that a step leads to are only examples, so its facts say how much it gives.
step_facts(edge) := array.flatten([edge.step.by, ["writing" | edge.writable], ["the whole host" | has_host(edge)]])

has_host(edge) if {
	edge.path == "/"
	not edge.partly
}

extent(entry) := sprintf("what the grants leave of %s", [entry.path]) if {
	entry.partly
} else := entry.path

taker(edge) := sprintf("a card's worker of %s", [who(edge.from)]) if {
	edge.workers
} else := who(edge.from)

escalation_text(edge, ways) := sprintf("%s could have %s %s %s for it, by %s", [
	taker(edge), who(edge.to), verb(edge.writable), extent(edge),
	lib.listed(sort(ways)),
])

# Nobody is told to take away the folder in which an agent works.
cut(edge) := edge.step.fix if {
	not from_work_folder(edge)
} else := own_workers_cut(edge.from.id) if {
	to_own_agent(edge)
} else := sprintf("Give agent %s and its cards folders that hold no other agent's workspace.", [edge.from.id]) if {
	edge.step.kind == "instructions"
} else := sprintf("Keep what others load outside the folders of agent %s and its cards.", [edge.from.id])

# A card's folder is given by no setting.
from_work_folder(edge) if {
	edge.from.kind == "agent"
	edge.step.setting in {"workspace", "cwd", ""}
}

own_workers_cut(id) := sprintf("Give the other sessions of agent %s no more than its workers have. %s", [
	id,
	"They read the instructions in the workspace.",
])

# No worker starts while Workboard is off.
dormant(edge) if {
	edge.workers
	not workers_may_start
}

to_own_agent(edge) if edge.step.hub == access.instructions_hub(edge.from.id)

# Where a worker gains only by its agent's further step, that step is the cause.
relayed(edge) if {
	to_own_agent(edge)
	edge.to != edge.from
	edge.from in takers_of_other_steps
}

takers_of_other_steps := {edge.from | some edge in input.escalations; not to_own_agent(edge)}

# METADATA
# title: A holder gets more access through another
# description: >-
#   A message, a subagent, text on a card, a new card, or a file that another agent or the host loads puts work
#   to a holder that has more. Whatever that one can reach, the first can ask for. Steps that one change
#   cuts are one finding. A step that `mayAsk` grants is none.
# custom:
#   id: access-escalates
#   code: access.escalation
#   severity: warning
#   fix: Cut the step as the finding says, or take the access away from the holder that it leads to.
findings contains covering(placed, step_facts(edge)) if {
	some edge in input.escalations
	not edge.step.granted
	not dormant(edge)
	not relayed(edge)
	message := escalation_text(edge, {edge.step.by})
	found := finding(rego.metadata.rule(), edge.from.kind, edge.from.id, edge.path, message)
	placed := object.union(found, {"fix": cut(edge), "setting": edge.step.setting, "edge": edge})
}

# METADATA
# title: Anyone can write to an agent
# description: >-
#   A channel whose `dmPolicy` or `groupPolicy` is `open` brings strangers' text to an agent, and so to every
#   holder that the agent has a route to.
# custom:
#   id: channel-open
#   code: access.open_channel
#   severity: warning
#   fix: Set the policy to `allowlist` or `pairing`, or bind the channel to an agent that reaches nothing of value.
findings contains covering(object.union(found, {"setting": channel.setting}), [channel.setting]) if {
	some channel in input.gateway.channels
	found := finding(rego.metadata.rule(), "agent", channel.agent, "", sprintf(
		"anyone on %s can write to agent %s, because %s is open",
		[channel.name, channel.agent, channel.setting],
	))
}
