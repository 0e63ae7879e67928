package remit.audit

verb(writable) := {true: "write", false: "read"}[writable]

who(subject) := "the Gateway" if {
	subject.kind == "config"
} else := sprintf("%s %s", [subject.kind, subject.id])

# The holder and the path that a step leads to are only examples, so its facts say how much it gives.
step_facts(edge) := array.flatten([edge.step.by, ["writing" | edge.writable], ["the whole host" | edge.path == "/"]])

# METADATA
# title: A holder gets more access through another
# description: >-
#   A message, a subagent, text on a card, a new card, or a file that another agent or the host loads puts work
#   to a holder that has more. Whatever that one can reach, the first can ask for.
# custom:
#   id: access-escalates
#   code: access.escalation
#   severity: warning
#   fix: Cut the step as the finding says, or take the access away from the holder that it leads to.
findings contains covering(placed, step_facts(edge)) if {
	some edge in input.escalations
	found := finding(rego.metadata.rule(), edge.from.kind, edge.from.id, edge.path, sprintf(
		"%s%s could have %s %s %s for it, by %s",
		[
			{true: "a card's worker of ", false: ""}[edge.workers], who(edge.from),
			who(edge.to), verb(edge.writable), edge.path, edge.step.by,
		],
	))
	placed := object.union(found, object.filter(edge.step, ["fix", "setting"]))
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
