# METADATA
# title: Edits of a card
# description: What becomes of a card's authority when it is changed, outside a dispatch.
package remit.edit

import data.remit.access
import data.remit.lib

# METADATA
# description: The caller sets the card's workspace, or makes the card.
# entrypoint: true
workspace_saved := {
	"refusals": array.concat(no_authority, [outside(folder) | some folder in input.folders]),
	"replaces": true,
	"authority": saved,
	"notes": widening,
} if {
	every folder in input.folders {
		is_string(folder.source)
		is_string(folder.path)
	}
}

# METADATA
# description: An agent that rewrites a card's instructions must not have them carried out with another's authority.
# entrypoint: true
instructions_changed := kept if {
	input.caller.kind != "agent"
} else := kept if {
	caller.unrestricted
} else := {"refusals": no_authority, "replaces": true, "authority": cut(input.stored, caller).authority}

# METADATA
# description: A stored authority is cut down to a limit, as by narrowing, or when a held record replaces a card.
# entrypoint: true
limited := kept if {
	input.limit.kind in {"none", "unrestricted"}
} else := object.union(cut(input.stored, access.stored_authority(input.limit)), {"replaces": true})

kept := {"replaces": false}

caller := access.caller_authority(input.caller)

# OpenClaw stores no authority without roots, so one that shares none with its limit is made read-only.
cut(stored, limit) := {"authority": both, "disjoint": false} if {
	both := access.intersect(at_most(stored), limit)
	not access.rootless(both)
} else := {"authority": access.restricted(at_most(stored).roots, false), "disjoint": true}

# A card that stores no authority adopts that of whoever starts it.
at_most(stored) := access.everything if {
	stored.kind == "none"
} else := access.stored_authority(stored)

may_widen if input.caller.kind == "operator.admin"

may_widen if {
	input.operatorsWiden
	input.caller.kind != "agent"
}

saved := caller if {
	may_widen
} else := cut(input.stored, caller).authority

widening := [sprintf("this widens the card's authority to %s", [folders(saved)]) |
	may_widen
	not access.within_authority(saved, at_most(input.stored))
]

no_authority := [] if {
	not access.rootless(caller)
} else := [{"code": "config.invalid", "message": message}] if {
	input.configProblem != ""
	message := sprintf("the caller's authority is not known: %s", [input.configProblem])
} else := [{"code": "authority.no_roots", "message": message}] if {
	message := sprintf("the caller has authority over no folder; is agent %q in the config?", [input.caller.agent])
}

outside(folder) := {"code": "path.outside_caller", "message": message} if {
	not access.reaches(caller, folder.path)
	message := sprintf("%s is outside the caller's authority (%s)", [folder.source, folders(caller)])
} else := {"code": "path.outside_card", "message": message} if {
	not access.reaches(saved, folder.path)
	message := sprintf("%s is outside the card's authority (%s), and only operator.admin may widen that", [
		folder.source,
		folders(saved),
	])
}

folders(authority) := "the whole host" if {
	authority.unrestricted
} else := lib.listed(authority.roots)
