package remit.gate

import data.remit.lib

# METADATA
# description: What the caller may do to a card's workspace and authority, outside a dispatch.
# entrypoint: true
edit := {"caller": caller_authority, "reaches": reaches_workspace, "narrows": narrows, "narrowed": narrowed} if {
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
narrowed := shared if {
	shared := narrower(card_authority, caller_authority)
	not rootless(shared)
} else := restricted(card_authority.roots, false)
