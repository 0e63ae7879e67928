package remit.audit

verb(writable) := {true: "write", false: "read"}[writable]

who(subject) := "the Gateway" if {
	subject.kind == "config"
} else := sprintf("%s %s", [subject.kind, subject.id])

# METADATA
# title: A holder gets more access through another
# description: >-
#   A message, a subagent, text on a card, a new card, or a file that another agent or the host loads puts work
#   to a holder that has more. Whatever that one can reach, the first can ask for.
# custom:
#   code: access.escalation
#   severity: warning
#   fix: Cut the step as the finding says, or take the access away from the holder that it leads to.
findings contains object.union(found, object.filter(edge.step, ["fix", "setting"])) if {
	some edge in input.escalations
	found := finding(rego.metadata.rule(), edge.from.kind, edge.from.id, edge.path, sprintf(
		"%s%s could have %s %s %s for it, by %s",
		[
			{true: "a card's worker of ", false: ""}[edge.workers], who(edge.from),
			who(edge.to), verb(edge.writable), edge.path, edge.step.by,
		],
	))
}

# METADATA
# title: A holder has gained access
# description: With `--baseline`, a holder has a path, a write or a route that it did not have in that report.
# custom:
#   code: access.widened
#   severity: error
#   fix: Undo the change. If it is meant, review it and save a new baseline.
findings contains object.union(found, {"setting": gain.setting}) if {
	some gain in input.gains
	found := finding(rego.metadata.rule(), gain.holder.kind, gain.holder.id, gain.path, sprintf(
		"%s can %s %s via %s, and the baseline has no such %s",
		[who(gain.holder), verb(gain.writable), gain.path, gain.via, gain.what],
	))
}

# METADATA
# title: Anyone can write to an agent
# description: >-
#   A channel whose `dmPolicy` or `groupPolicy` is `open` brings strangers' text to an agent, and so to every
#   holder that the agent has a route to.
# custom:
#   code: access.open_channel
#   severity: warning
#   fix: Set the policy to `allowlist` or `pairing`, or bind the channel to an agent that reaches nothing of value.
findings contains object.union(found, {"setting": channel.setting}) if {
	some channel in input.gateway.channels
	found := finding(rego.metadata.rule(), "agent", channel.agent, "", sprintf(
		"anyone on %s can write to agent %s, because %s is open",
		[channel.name, channel.agent, channel.setting],
	))
}

# METADATA
# title: Access has not been used
# description: >-
#   The recorded runs of cards have not used a tool, or a card's unrestricted authority, in the period that
#   `--unused-for` gives. An agent's other sessions are not recorded, and may need the tool.
# custom:
#   code: access.unused
#   severity: info
#   setting: tools
#   fix: Take the tools out of the agent's allow list, or run `remit workboard narrow` on the card.
findings contains finding(rego.metadata.rule(), use.subject.kind, use.subject.id, "", unused(use)) if {
	some use in input.uses
}

observed(use) := sprintf("%d calls in %d runs since %s", [use.calls, use.runs, input.usedSince])

unused(use) := sprintf("the workers of agent %s have %s, and used none of these in %s", [
	use.subject.id,
	concat(", ", idle),
	observed(use),
]) if {
	use.subject.kind == "agent"
	agent := agents[use.subject.id]
	idle := sort(seat(agent, agent.sandbox.mode != "off", true).tools - {name | some name in use.tools})
	idle != []
} else := sprintf("the card is unrestricted, and none of %s needed more than its folder", [observed(use)]) if {
	use.subject.kind == "card"
	use.beyond == 0
}
