package remit.gate.standing

import data.remit.access
import data.remit.lib

caller_authority := access.caller_authority(input.caller)

card_authority := access.stored_authority(input.card.authority) if {
	input.card.authority.kind != "none"
} else := caller_authority if {
	input.card.authority.kind == "none"
	not unknown_authority
} else := access.nothing

unknown_authority if {
	input.card.authority.kind == "none"
	caller_authority.unrestricted
	lib.on_host(input.card.workspace)
}

authority := narrowest if {
	readable
} else := access.nothing

narrowest := access.intersect(card_authority, caller_authority)

# METADATA
# title: The caller has a folder
# description: A restricted caller with no roots, such as an agent that is not in the config, can start nothing.
# custom:
#   id: caller-has-folder
#   code: authority.no_roots
#   stage: authority
#   step: 20
#   fix: Dispatch as an operator, or as an agent of the config.
deny contains lib.reason(rego.metadata.rule(), "the caller has authority over no folder") if {
	readable
	access.rootless(caller_authority)
}

# METADATA
# title: The card's authority has a folder
# description: OpenClaw never stores a restricted authority without roots, so such a card is damaged.
# custom:
#   id: card-has-folder
#   code: authority.no_roots
#   stage: authority
#   step: 40
#   fix: >-
#     Run `remit workboard update CARD --reset-authority`, which gives the card every agent's workspace. If its folder
#     is in none of them, add `--workspace` and that of its agent.
deny contains lib.reason(rego.metadata.rule(), "the card's stored authority names no folder") if {
	readable
	input.card.authority.kind != "none"
	access.rootless(card_authority)
}

# METADATA
# title: The card's authority is known
# description: >-
#   A card with no stored authority adopts its caller's. For a card that names a host folder, an
#   unrestricted caller would hand the whole host to whoever once wrote that path.
# custom:
#   id: authority-known
#   code: authority.unknown
#   stage: authority
#   step: 50
#   fix: >-
#     Dispatch as operator.write, or run `remit workboard narrow CARD`. If that leaves the card as it is, review its
#     folder, and give it the whole host with `remit workboard update CARD --reset-authority --as operator.admin`.
deny contains lib.reason(rego.metadata.rule(), "the card names a host folder but has no stored authority") if {
	readable
	unknown_authority
}

# METADATA
# title: The card and the caller share a folder
# description: A worker gets only what both the card's stored authority and its caller's allow.
# custom:
#   id: authorities-overlap
#   code: authority.no_overlap
#   stage: authority
#   step: 60
#   fix: >-
#     Dispatch as a caller who reaches the card's folder. Or run `remit workboard update CARD --reset-authority`,
#     which gives the card every agent's workspace. If its folder is in none of them, add `--workspace` and that of
#     its agent.
deny contains lib.reason(rego.metadata.rule(), message) if {
	readable
	access.rootless(authority)
	card_authority.roots != []
	caller_authority.roots != []
	message := sprintf("the card's authority (%s) and the caller's (%s) have no folder in common", [
		lib.listed(card_authority.roots),
		lib.listed(caller_authority.roots),
	])
}

# METADATA
# title: The authority allows writing
# description: A worker needs write access, from the card's stored authority and from its caller's.
# custom:
#   id: authority-writable
#   code: authority.read_only
#   stage: authority
#   step: 61
#   fix: >-
#     Dispatch as a caller who may write. If the card is the read-only side, run `remit workboard update CARD
#     --reset-authority`, which gives the card every agent's workspace. If its folder is in none of them, add
#     `--workspace` and that of its agent.
deny contains lib.reason(rego.metadata.rule(), sprintf("the %s authority is read-only", [side])) if {
	readable
	some side in read_only_sides
}

read_only_sides contains "caller's" if {
	caller_authority.roots != []
	not caller_authority.writable
}

read_only_sides contains "card's stored" if {
	input.card.authority.kind == "restricted"
	not card_authority.writable
}
