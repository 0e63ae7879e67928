package remit.gate

import data.remit.lib

# METADATA
# description: What the caller may do to a card's workspace and authority, outside a dispatch.
# entrypoint: true
edit := {
	"caller": caller_authority,
	"reaches": reaches_workspace,
	"narrows": narrows,
	"narrowed": narrowed,
	"saved": saved,
	"savedReaches": saved_reaches,
	"exceeds": caller_exceeds_card,
	"widens": widens,
} if {
	well_formed
}

default reaches_workspace := false

reaches_workspace if caller_authority.unrestricted

reaches_workspace if lib.within_any(caller_authority.roots, input.card.workspace.path)

# An agent that rewrites a card's instructions must not have them carried out with another's authority.
default narrows := false

narrows if {
	input.caller.kind == "agent"
	not caller_authority.unrestricted
}

# OpenClaw stores no authority without roots, so one that shares none with the editor is made read-only.
narrowed := narrowest if {
	not rootless(narrowest)
} else := restricted(card_authority.roots, false)

# Saving a card's workspace only narrows the authority that the card has, unless an admin does it.
saved := caller_authority if {
	input.caller.kind == "operator.admin"
} else := caller_authority if {
	input.card.authority.kind == "none"
} else := narrowed

default saved_reaches := false

saved_reaches if saved.unrestricted

saved_reaches if lib.within_any(saved.roots, input.card.workspace.path)

default widens := false

widens if {
	input.caller.kind == "operator.admin"
	caller_exceeds_card
}

default caller_exceeds_card := false

caller_exceeds_card if {
	input.card.authority.kind == "restricted"
	not caller_within_card
}

caller_within_card if {
	not caller_authority.unrestricted
	true in {card_authority.writable, caller_authority.writable == false}
	every root in caller_authority.roots {
		lib.within_any(card_authority.roots, root)
	}
}
