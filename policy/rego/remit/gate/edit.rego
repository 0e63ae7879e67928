package remit.gate

import data.remit.access
import data.remit.gate.standing

# METADATA
# description: What the caller may do to a card's workspace and authority, outside a dispatch.
# entrypoint: true
edit := {
	"caller": standing.caller_authority,
	"reaches": reaches_workspace,
	"narrows": narrows,
	"narrowed": narrowed,
	"saved": saved,
	"savedReaches": saved_reaches,
	"exceeds": caller_exceeds_card,
	"widens": widens,
} if {
	input.version == 1
}

default reaches_workspace := false

reaches_workspace if access.reaches(standing.caller_authority, input.card.workspace.path)

# An agent that rewrites a card's instructions must not have them carried out with another's authority.
default narrows := false

narrows if {
	input.caller.kind == "agent"
	not standing.caller_authority.unrestricted
}

# OpenClaw stores no authority without roots, so one that shares none with the editor is made read-only.
narrowed := standing.narrowest if {
	not access.rootless(standing.narrowest)
} else := access.restricted(standing.card_authority.roots, false)

# Saving a card's workspace only narrows the authority that the card has, unless an admin does it.
saved := standing.caller_authority if {
	input.caller.kind == "operator.admin"
} else := standing.caller_authority if {
	input.card.authority.kind == "none"
} else := narrowed

default saved_reaches := false

saved_reaches if access.reaches(saved, input.card.workspace.path)

default widens := false

widens if {
	input.caller.kind == "operator.admin"
	caller_exceeds_card
}

default caller_exceeds_card := false

caller_exceeds_card if {
	input.card.authority.kind == "restricted"
	not access.within_authority(standing.caller_authority, standing.card_authority)
}
