package remit.call

import data.remit.lib

at_work if without_card

# A worker that moves its own card keeps its claim, and so its card.
at_work if input.card.state == "running"

at_work if input.card.state in input.run.moves

revocations contains sprintf("is %s", [input.card.state]) if not at_work

revocations contains "has been reassigned" if {
	at_work
	input.card.agent != input.began.agent
}

revocations contains "is no longer claimed for this run" if {
	at_work
	not claim_holds
}

revocations contains "has another workspace or authority" if {
	at_work
	not same_reach
}

claim_holds if without_card

claim_holds if {
	input.card.claimedAt != 0
	input.card.claimedAt == input.began.claimedAt
}

same_reach if {
	input.card.workspace == input.began.workspace
	input.card.authority == input.began.authority
}

default given_up := false

given_up if {
	not without_card
	input.run.closing
	not input.card.state in {"archived", "deleted"}
	handed_over
}

handed_over if input.card.claimedAt == 0

handed_over if input.card.agent != input.began.agent

default revoked := false

revoked if {
	count(revocations) > 0
	not given_up
}

# METADATA
# title: The card is still this run's
# description: >-
#   A run is stopped when someone else moves, blocks, finishes, archives, deletes, reassigns or reclaims its card, and
#   when the card's workspace or authority changes. A worker that moves its own card goes on. One that gives its card
#   up may finish its turn, and can only report.
# custom:
#   id: card-still-claimed
#   code: run.revoked
#   step: 1
#   fix: Stop working, and end your turn.
deny contains lib.reason(rego.metadata.rule(), sprintf("your card %s", [why])) if some why in revocations
