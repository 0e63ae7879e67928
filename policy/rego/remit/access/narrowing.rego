# What both OpenClaw and the grants give a session.
package remit.access

import data.remit.lib

within_grants(agent, held) := union({narrow(agent, given) | some given in held}) if {
	narrowed(agent)
} else := held

narrow(agent, given) := {given} if {
	given.kind in unhooked_kinds
} else := {given} if {
	given.mounted
} else := set() if {
	given.kind in refused_kinds
} else := worktree_parts(agent, given) if {
	given.source
	lib.within(concat("/", [input.gateway.grants.stateDir, "worktrees"]), given.place.path)
} else := widest(parts_at(agent, given)) | parts_inside(agent, given)

copy_of(source, worktree) := object.union(worktree, {"source": source})

# A worktree that OpenClaw made goes with the folder of which it is a copy.
worktree_parts(agent, worktree) := widest({object.union(worktree, {"writable": writable, "except": except}) |
	some limit in limits_over(agent, worktree.source)
	writable := both(worktree.writable, limit.writable)
	except := [concat("", [worktree.place.path, trim_prefix(path, worktree.source)]) |
		some path in excepted_in(limit, worktree.source)
	]
})

parts_at(agent, given) := {object.union(given, {"writable": writable, "except": except}) |
	some limit in limits_over(agent, given.place.path)
	writable := both(given.writable, limit.writable)
	except := excepted_in(limit, given.place.path)
}

parts_inside(agent, given) := {object.union(named_by(given, limit), part) |
	some limit in allowed(agent)
	limit.place.path != given.place.path
	covers(given.place.path, limit.place.path)
	part := {"place": limit.place, "writable": both(given.writable, limit.writable), "except": limit.except}
}

# Where only the lack of a sandbox gives a path, it is the grant that one would look for.
named_by(given, limit) := limit if {
	given.kind in {"no_sandbox", "unrestricted"}
} else := given

both(true, writable) := writable

both(false, _) := false

# Of the parts at one path, those that no other holds.
widest(parts) := {part |
	some part in parts
	every other in parts - {part} {
		not includes(other, part)
	}
}

includes(outer, inner) if {
	permits(outer.writable, inner.writable)
	every path in outer.except {
		excepts(inner.except, path)
	}
}
