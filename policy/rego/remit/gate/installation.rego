package remit.gate

import data.remit.lib

readable if {
	input.config.problem == ""
	input.card.problem == ""
}

# METADATA
# title: The config loads
# description: OpenClaw refuses a config that does not parse or validate, so nothing else can be judged.
# custom:
#   id: config-loads
#   code: config.invalid
#   stage: input
#   step: 10
#   fix: Correct the config at the place named, then check again.
deny contains lib.reason(rego.metadata.rule(), fault) if {
	input.config.problem != ""
	some fault in split(input.config.problem, "\n")
}

# METADATA
# title: The operator's own rules can be used
# description: >-
#   A rule that does not compile, fails or runs too long denies every card, and so does one that is
#   missing, unreadable or writable by others. Judging without it could allow what it forbids.
# custom:
#   id: own-rules-usable
#   code: policy.invalid
#   stage: input
#   step: 9
#   fix: Mend the rule at the place named, then run `remit policy test`.
deny contains lib.reason(rego.metadata.rule(), input.config.rulesProblem) if input.config.rulesProblem != ""

# METADATA
# title: The card can be read
# description: A card whose workspace or authority is not valid JSON of the right shape grants nothing.
# custom:
#   id: card-readable
#   code: card.damaged
#   stage: input
#   step: 11
#   fix: Run `remit doctor`, and then the repair that it names.
deny contains lib.reason(rego.metadata.rule(), input.card.problem) if input.card.problem != ""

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
	readable
	input.agent.id == ""
	not both_unrestricted
}

both_unrestricted if {
	caller_authority.unrestricted
	input.card.authority.kind == "unrestricted"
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
	readable
	input.agent.id != ""
	not input.agent.listed
}

# METADATA
# title: The verdict does not depend on where remit runs
# description: >-
#   A workspace or a sandbox setting uses a variable or a relative path. remit resolved it from its own
#   environment and working directory, which may not be the Gateway's.
# custom:
#   id: verdict-portable
#   code: config.ambient
#   stage: confinement
#   step: 13
#   fix: Use absolute paths, and define variables in the state directory's `.env`; or run remit as the Gateway is run.
warn contains lib.reason(rego.metadata.rule(), message) if {
	confined
	not input.starting
	input.config.ambient != []
	sources := lib.listed(input.config.ambient)
	message := sprintf("the verdict rests on %s as remit sees it, which the Gateway may not", [sources])
}
