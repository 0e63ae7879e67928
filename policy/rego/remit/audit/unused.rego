package remit.audit

import data.remit.access
import data.remit.lib

# METADATA
# title: Access has not been used
# description: >-
#   The recorded runs of cards have not used a tool, or a card's unrestricted authority. The finding says which runs
#   those are; `--unused-for` limits their age. An agent's other sessions are recorded only while it is bound, and a
#   tool that they have called is not named. Nor are the tools that the gate requires, or those of an agent with an
#   approved card or with a runtime's own tools.
# custom:
#   id: access-unused
#   code: access.unused
#   severity: info
#   setting: tools
#   fix: >-
#     If these runs stand for all that the agent does, in its chats too, add the tools to its `tools.deny` while no
#     card of its runs. For a card, run `remit workboard narrow`, which leaves alone one that would be denied.
findings contains finding(rego.metadata.rule(), use.subject.kind, use.subject.id, "", unused(use)) if {
	some use in input.uses
}

unused(use) := sprintf("the workers of agent %s have %s, and used none of these in %s", [
	use.subject.id,
	lib.listed(idle),
	observed(use),
]) if {
	use.subject.kind == "agent"
	not use.approved
	not "(others)" in use.tools
	agent := agents[use.subject.id]
	every runtime in agent.runtimes { runtime.id in {"openclaw", "code-mode"} }
	idle := sort({name | some name in workers[agent.id].tools; access.tool_table[name].class != "none"} - needed(use))
	idle != []
} else := sprintf("the card is unrestricted, and needed no more than its folder in %s", [observed(use)]) if {
	use.subject.kind == "card"
	not use.subject.id in cards_on_kernel # OpenClaw would not start it once it is restricted
	use.beyond == 0
}

needed(use) := {name | some name in array.concat(access.required_tools, use.tools)} | {access.tool_table[name].restsOn |
	some name in use.tools
}

observed(use) := sprintf("the one recorded run, which began at %s and made %s", [use.first, calls(use)]) if {
	use.runs == 1
} else := sprintf("the %d recorded runs, which began from %s to %s and made %s", [
	use.runs, use.first, use.last,
	calls(use),
])

calls(use) := "one call" if {
	use.calls == 1
} else := sprintf("%d calls", [use.calls])
