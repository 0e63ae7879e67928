package remit.gate.worker

import data.remit.lib

# METADATA
# title: The card has an agent
# description: >-
#   A card that names no agent belongs to the only one. With several, OpenClaw does not choose, even
#   when one is marked as the default. Only a card and a caller that are both unrestricted skip this.
# custom:
#   id: card-has-agent
#   code: agent.ambiguous
#   stage: authority
#   step: 30
#   fix: Assign the card to one agent.
deny contains lib.reason(rego.metadata.rule(), "the card names no agent, and there are several") if {
	input.agent.id == ""
	input.derived.needsAgent
}

# METADATA
# title: The card's agent is in the roster
# description: OpenClaw runs an agent that it does not know with the default settings. That is usually a typing mistake.
# custom:
#   id: agent-listed
#   code: agent.unlisted
#   stage: authority
#   step: 31
#   fix: Assign the card to an agent of the config, or add this one to it.
warn contains lib.reason(rego.metadata.rule(), sprintf("the config has no agent %s", [input.agent.id])) if {
	input.agent.id != ""
	not input.agent.listed
}
