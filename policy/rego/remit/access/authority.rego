# An authority is {unrestricted, roots, writable}: the part of the host that a card's worker may be given.
package remit.access

import data.remit.lib

everything := {"unrestricted": true, "roots": [], "writable": true}

nothing := restricted([], false)

restricted(roots, writable) := {"unrestricted": false, "roots": lib.unique(roots), "writable": writable}

rootless(authority) if {
	not authority.unrestricted
	authority.roots == []
}

caller_authority(caller) := everything if {
	caller.kind == "operator.admin"
} else := restricted(caller.workspaces, caller.kind != "operator.read") if {
	caller.kind in {"operator.write", "operator.read", "unknown"}
} else := agent_authority(caller) if {
	caller.kind == "agent"
	caller.workspaces != []
} else := nothing

# A chat command comes from the agent's main session, which only mode "all" puts in a sandbox.
agent_authority(caller) := restricted(caller.workspaces, caller.workspaceAccess == "rw") if {
	not caller.sandboxMode in {"off", "non-main"}
} else := restricted(caller.workspaces, true) if {
	caller.workspaceOnly
} else := everything

# It is undefined for a card that stores none.
stored_authority(stored) := everything if {
	stored.kind == "unrestricted"
} else := restricted(stored.roots, stored.writable) if {
	stored.kind == "restricted"
}

# What both a card and its caller allow.
intersect(card, caller) := caller if {
	card.unrestricted
} else := card if {
	caller.unrestricted
} else := restricted(shared_roots(card.roots, caller.roots), card.writable) if {
	caller.writable
} else := restricted(shared_roots(card.roots, caller.roots), false)

# The deeper of each two roots that overlap, in the card's order and then the caller's. An operator has a root for
# every agent, and so has a card that one made, so roots are looked up and not compared.
shared_roots(card, caller) := card if {
	count(card) == 1
	card[0] in caller
	not card[0] in folders_above(caller)
} else := [pair[1] |
	places := {root: index | some index, root in caller}
	above := folders_above(caller)
	some root in card
	root != ""
	outer := [[places[folder], root] | some folder in (lib.ancestors(root) | {root})]
	inner := [[index, below] | root in above; some index, below in caller; lib.within(root, below)]
	some pair in sort(array.concat(outer, inner))
]

folders_above(roots) := union({lib.ancestors(root) | some root in roots})

reaches(authority, _) if authority.unrestricted

reaches(authority, path) if lib.within_any(authority.roots, path)

# Whether one authority allows nothing that another does not.
within_authority(_, outer) if outer.unrestricted

within_authority(inner, outer) if {
	not inner.unrestricted
	permits(outer.writable, inner.writable)
	every root in inner.roots {
		lib.within_any(outer.roots, root)
	}
}

permits(true, _) := true

permits(_, false) := true
