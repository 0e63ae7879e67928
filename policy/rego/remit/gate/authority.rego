package remit.gate

import data.remit.lib

everything := {"unrestricted": true, "roots": [], "writable": true}

nothing := restricted([], false)

restricted(roots, writable) := {"unrestricted": false, "roots": lib.unique(roots), "writable": writable}

# A chat command comes from the agent's main session, which only mode "all" puts in a sandbox.
caller_authority := everything if {
	input.caller.kind == "operator.admin"
} else := restricted(input.caller.workspaces, input.caller.kind != "operator.read") if {
	input.caller.kind in {"operator.write", "operator.read", "unknown"}
} else := nothing if {
	input.caller.kind != "agent"
} else := nothing if {
	input.caller.workspaces == []
} else := restricted(input.caller.workspaces, input.caller.workspaceAccess == "rw") if {
	not input.caller.sandboxMode in {"off", "non-main"}
} else := restricted(input.caller.workspaces, true) if {
	input.caller.workspaceOnly
} else := everything

card_authority := everything if {
	input.card.authority.kind == "unrestricted"
} else := restricted(input.card.authority.roots, input.card.authority.writable) if {
	input.card.authority.kind == "restricted"
} else := caller_authority if {
	input.card.authority.kind == "none"
	not unknown_authority
} else := nothing

unknown_authority if {
	input.card.authority.kind == "none"
	caller_authority.unrestricted
	on_host
}

authority := narrowest if {
	readable
} else := nothing

narrowest := caller_authority if {
	card_authority.unrestricted
} else := card_authority if {
	caller_authority.unrestricted
} else := restricted(
	[pair[1] | some root in card_authority.roots; root != ""; some pair in shared_with_caller(root)],
	{card_authority.writable, caller_authority.writable} == {true},
)

# The deeper of a root and each root of the caller that overlaps it, in the caller's order. An operator
# has a root for every agent, and so has a card that one made, so they are looked up and not compared.
shared_with_caller(root) := sort(array.concat(
	[[caller_places[folder], root] | some folder in ((lib.ancestors(root) | {root}) & caller_roots)],
	[[index, inner] |
		root in caller_ancestors
		some index, inner in caller_authority.roots
		lib.within(root, inner)
	],
))

caller_roots := object.keys(caller_places)

# A rule with a key would take time in the square of their number.
# regal ignore:prefer-set-or-object-rule
caller_places := {root: index | some index, root in caller_authority.roots}

caller_ancestors := union({lib.ancestors(root) | some root in caller_roots})

rootless(side) if {
	not side.unrestricted
	side.roots == []
}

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
	rootless(caller_authority)
}

# METADATA
# title: The card's authority has a folder
# description: OpenClaw never stores a restricted authority without roots, so such a card is damaged.
# custom:
#   id: card-has-folder
#   code: authority.no_roots
#   stage: authority
#   step: 40
#   fix: Run `remit workboard update CARD --reset-authority`, which stamps your authority on the card.
deny contains lib.reason(rego.metadata.rule(), "the card's stored authority names no folder") if {
	readable
	input.card.authority.kind != "none"
	rootless(card_authority)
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
#   fix: Run `remit workboard narrow CARD`, save its workspace again, or dispatch as operator.write.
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
#     Dispatch as a caller who reaches the card's folder. Or point the card at its agent's workspace, and run `remit
#     workboard update CARD --reset-authority`.
deny contains lib.reason(rego.metadata.rule(), message) if {
	readable
	rootless(authority)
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
#     --reset-authority`.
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
