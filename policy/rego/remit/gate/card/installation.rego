package remit.gate.card

import data.remit.lib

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
