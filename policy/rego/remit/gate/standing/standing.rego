# METADATA
# description: >-
#   The part of the gate that works out a card's authority. That is costly among many agents, so it sees nothing of the
#   card's own agent, and the cards of all agents can share an answer.
package remit.gate.standing

answer := {"deny": deny, "warn": set(), "stages": stages, "derived": derived}

derived := {
	"authority": authority,
	"unrestricted": authority.unrestricted,
	"needsConfinement": needs_confinement,
	"needsAgent": needs_agent,
}

stages contains "authority" if readable

readable if {
	input.config.problem == ""
	input.card.problem == ""
}

# A restricted card must prove its confinement. That is judged even where its authority has already
# failed, so that one run names every cause.
default needs_confinement := false

needs_confinement if {
	readable
	not authority.unrestricted
	not unknown_authority
}

default needs_agent := true

needs_agent := false if {
	caller_authority.unrestricted
	input.card.authority.kind == "unrestricted"
}
