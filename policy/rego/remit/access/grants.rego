# What the operator's grants leave an agent. They only narrow what OpenClaw gives it.
package remit.access

import data.remit.lib

bound(agent) if agent.grants.problem != ""

bound(agent) if {
	agent.grants.listed
	not agent.grants.host
	not agent.grants.unhooked
}

bound(agent) if {
	agent.grants.listed == false
	not agent.grants.unhooked
	input.gateway.grants.never != []
}

# While the file has a mistake, the agent's calls are refused, and nobody knows what it will have afterwards.
narrowed(agent) if {
	bound(agent)
	agent.grants.problem == ""
}

# The paths that the grants leave an agent. Each excepts the longer paths that say otherwise, so the longest decides.
allowed(agent) := allowed_by_entry(own_paths(agent)) if {
	agent.grants.listed
} else := allowed_by_entry({given | some given in work_paths(agent); not barred(given.place.path)}) | the_rest

work_paths(agent) := {held_path("workspace", agent.workspace, true)} | {held_path("cwd", agent.cwd, true) |
	agent.cwd.path != ""
}

# OpenClaw keeps what people send to an agent, and the pictures that it makes, in its folder of media.
own_paths(agent) := union({
	work_paths(agent),
	{held_path("media", media, false) | media := input.gateway.grants.media; not barred(media.path)},
	{held_path("granted", place, false) | some place in agent.grants.read; steady(place)},
	{held_path("granted", place, true) | some place in agent.grants.write; steady(place)},
})

# Whoever can change a link on the way to a grant would choose what is granted, so such a grant gives nothing.
steady(place) if not place.stored in loose_spellings

loose_spellings := {loose.stored | some loose in input.gateway.grants.looseLinks}

allowed_by_entry(own) := writers | readers if {
	writing := {given | some given in own; given.writable; not write_protected(given.place.path)}
	written := {given.place.path | some given in writing}
	reading := {given | some given in own; not given.place.path in written}
	read := {given.place.path | some given in reading}
	read_below := {[folder, path] | some path in read; some folder in (folders_over(path) & written)}
	writers := {excepting(given, hidden_inside | read_inside) |
		some given in writing
		hidden_inside := hidden_in(given.place.path) - written
		read_inside := {pair[1] | some pair in read_below; pair[0] == given.place.path}
	}
	readers := {excepting(object.union(given, {"writable": false}), hidden_inside) |
		some given in reading
		hidden_inside := (hidden_in(given.place.path) - written) - read
	}
}

# What an agent with no entry keeps of the host. Only the protected paths of the state directory are hidden from it, so
# such agents reach the same, and may put work to each other.
default the_rest := set()

the_rest := {
	excepting(held_path("no_sandbox", root, true), never | (guarded - {input.gateway.grants.stateDir})),
	excepting(held_path("no_sandbox", root, false), never | ((guarded - {input.gateway.grants.stateDir}) - mere_system)),
} if {
	not "/" in never
	root := input.gateway.grants.root
}

# The system's folders that hold nothing of a process, such as its environment or its open files.
mere_system := {path | some path, item in protected_at; item.kind == "system"} - process_folders

process_folders := {"/proc", "/dev"}

never := {path | some path in input.gateway.grants.never}

# Whether `never` takes a path that no entry names.
barred(path) if {
	some folder in (never & (folders_over(path) | {path}))
	not spared(folder, path, input.gateway.grants.stateDir)
}

# What OpenClaw keeps for an agent in the state directory stays its own, wherever that directory lies.
spared(folder, path, state) if {
	lib.within(state, path)
	not lib.within(state, folder)
}

protected_at := {item.path: item | some item in input.gateway.grants.protected; item.kind != "home"}

guarded := object.keys(protected_at)

write_protected(path) if {
	some folder in (folders_over(path) | {path})
	seals(protected_at[folder], path)
}

hidden_paths := never | guarded

over_hidden := {folder | some path in hidden_paths; some folder in folders_over(path)}

hidden_in(folder) := {path | some path in hidden_paths; folder in folders_over(path)} if {
	folder in over_hidden
} else := set()

# The folders above a path, with its drive and the whole host.
folders_over(path) := (lib.ancestors(path) | {"/", concat("", [split(path, "/")[0], "/"])}) - {path}

excepting(given, inside) := object.union(given, {"except": sort(outermost(inside))})

outermost(folders) := {path | some path in folders; folders_over(path) & folders == set()}

# Whether the grants let an agent read a path, or write it.
gives(agent, _, _) if not narrowed(agent)

gives(agent, path, write) if {
	narrowed(agent)
	some limit in limits_over(agent, path)
	permits(limit.writable, write)
}

# The same for a folder with all that is in it.
gives_whole(agent, _, _) if not narrowed(agent)

gives_whole(agent, path, write) if {
	narrowed(agent)
	some limit in limits_over(agent, path)
	permits(limit.writable, write)
	excepted_in(limit, path) == []
}

limits_over(agent, path) := {limit |
	some limit in allowed(agent)
	covers(limit.place.path, path)
	not excepts(limit.except, path)
}

excepted_in(limit, folder) := limit.except if {
	covers(folder, limit.place.path)
} else := [] if {
	not folder in folders_with(limit.except)
} else := [path | some path in limit.except; covers(folder, path)]

folders_with(except) := {folder | some path in except; some folder in (folders_over(path) | {path})}

# It asks about each folder above the path, because those are far fewer than the exceptions.
excepts(except, path) if {
	except != []
	some folder in (folders_over(path) | {path})
	folder in except
}
