# METADATA
# description: >-
#   The part of the gate on a start by remit itself. The Gateway would refuse these, at times only after it has claimed
#   the card.
package remit.gate.dispatch

import data.remit.lib

# METADATA
# description: The reasons that need no fact but those of the dispatch, and so no Gateway and no engine.
# entrypoint: true
answer := {"deny": deny, "warn": set(), "stages": {"dispatch"}}

waiting_statuses := {"backlog", "todo"}

model_listed if input.dispatch.allowedModels == []

model_listed if {
	some entry in input.dispatch.allowedModels
	names_model(lower(entry), lower(input.dispatch.model))
}

names_model(entry, model) if {
	endswith(entry, "/*")
	startswith(model, trim_suffix(entry, "*"))
} else if {
	contains(entry, "/")
	entry == model
} else if {
	not contains(entry, "/")
	entry == substring(model, indexof(model, "/") + 1, -1)
}

# METADATA
# title: An operator dispatches
# description: A start has the authority of its Gateway connection, and the Gateway has scopes only for operators.
# custom:
#   id: operator-dispatches
#   code: dispatch.caller
#   stage: dispatch
#   step: 1
#   fix: Dispatch as operator.write.
deny contains lib.reason(rego.metadata.rule(), message) if {
	input.caller.kind == "agent"
	message := "no Gateway connection is as narrow as an agent, so an agent starts and stops no session"
}

# METADATA
# title: The Gateway can choose a worker's model
# description: An older Gateway takes only a whole board, and starts each card with its agent's model.
# custom:
#   id: model-choice-supported
#   code: dispatch.model
#   stage: dispatch
#   step: 2
#   fix: Start it with the agent's own model.
deny contains lib.reason(rego.metadata.rule(), "this Gateway cannot choose a worker's model") if {
	input.dispatch.model != ""
	input.dispatch.onlyBoards
}

# METADATA
# title: Only an admin chooses a model
# description: The Gateway refuses anyone else's choice after the claim, and blocks the card.
# custom:
#   id: admin-chooses-model
#   code: dispatch.model
#   stage: dispatch
#   step: 3
#   fix: Start it with --as operator.admin, or with the agent's own model.
deny contains lib.reason(rego.metadata.rule(), "the Gateway lets only operator.admin choose a worker's model") if {
	input.dispatch.model != ""
	input.caller.kind != "operator.admin"
}

# METADATA
# title: The agent may use the chosen model
# description: Its `modelPolicy.allow`, or in an older config `agents.defaults.models`, must be empty or list the model.
# custom:
#   id: model-allowed
#   code: dispatch.model
#   stage: dispatch
#   step: 4
#   fix: Add it there, or choose a model that is listed.
deny contains lib.reason(rego.metadata.rule(), message) if {
	input.dispatch.model != ""
	not model_listed
	message := sprintf("%s does not list %s", [input.dispatch.allowedModelsKey, input.dispatch.model])
}

# METADATA
# title: The dispatcher can load the card
# description: A ready card with a damaged row is refused, and the others on its board go on.
# custom:
#   id: card-loadable
#   code: dispatch.damaged
#   stage: dispatch
#   step: 5
#   fix: Run `remit doctor`, and then the repair that it names.
deny contains lib.reason(rego.metadata.rule(), input.dispatch.damage) if input.dispatch.damage != ""

# METADATA
# title: The card is not archived
# description: The Gateway starts no archived card.
# custom:
#   id: card-unarchived
#   code: dispatch.status
#   stage: dispatch
#   step: 5
#   fix: Restore it first.
deny contains lib.reason(rego.metadata.rule(), "the card is archived") if input.dispatch.archived

# METADATA
# title: The card's work has not begun
# description: Only a card that is in backlog, todo or ready can start.
# custom:
#   id: work-not-begun
#   code: dispatch.status
#   stage: dispatch
#   step: 6
#   fix: Move it to backlog, todo or ready.
deny contains lib.reason(rego.metadata.rule(), message) if {
	input.dispatch.damage == ""
	not input.dispatch.settledStatus in (waiting_statuses | {"ready"})
	message := sprintf("a card that is %s cannot start", [input.dispatch.settledStatus])
}

# METADATA
# title: The card's parents are done
# description: A card with parents becomes ready when all of them are done, and cannot start before.
# custom:
#   id: parents-done
#   code: dispatch.status
#   stage: dispatch
#   step: 7
#   fix: Finish them first.
deny contains lib.reason(rego.metadata.rule(), "the card's parents are not all done") if {
	input.dispatch.hasParents
	input.dispatch.settledStatus in waiting_statuses
}

# METADATA
# title: The Gateway can start a card of this status
# description: An older Gateway takes only a whole board, and picks among its ready cards.
# custom:
#   id: status-startable
#   code: dispatch.status
#   stage: dispatch
#   step: 8
#   fix: Move it to ready.
deny contains lib.reason(rego.metadata.rule(), "this Gateway starts only ready cards") if {
	input.dispatch.onlyBoards
	input.dispatch.status != "ready"
}
