package remit.access

import data.remit.lib

# Whether a session's paths let it read a path, or write it. What only a subagent of its own could do does not count.
holds(paths, path, write) if {
	some given in paths
	not given.delegated
	covers(given.path, path)
	permits(given.writable, write)
	not lib.within_any(object.get(given, "except", []), path)
}

# The whole host has every drive.
covers("/", _) := true

covers(folder, path) if lib.within(folder, path)

# Whether a session's own tools may open a file of the host, which is one of a call's.
may_open(paths, false, file) if holds(paths, file.path, file.written)

# What a bound agent has only by a way that passes no hook gives its tools nothing.
may_open(paths, true, file) if {
	holds([given | some given in paths; not given.kind in unhooked_kinds], file.path, file.written)
}

may_open(_, by_grants, file) if {
	not file.written
	handed_out(by_grants, file)
}

# OpenClaw hands these to a session as it does its prompt, wherever they lie, so they are nobody's to hold.
handed_out(_, file) if file.attached

handed_out(false, file) if file.inSkill

# Anyone can leave a SKILL.md in a folder, so a bound agent gets only the skills that are installed.
handed_out(true, file) if {
	file.inInstalledSkill
	file.never == []
}

# The prompt sends every agent there with its questions about OpenClaw. Whoever can write beside a folder can make it
# look like that manual, so what is protected inside it stays so.
handed_out(_, file) if {
	file.manual != ""
	file.never == []
	every protected in file.protected { not lib.within(file.manual, protected.path) }
}

# The roots of the tools whose paths are the host's files. Another's may be a paired machine's, or an index's keys.
file_roots := {"files", "media"}

# The classes of tool that touch no path but the ones that a call names, and start nothing that could.
bounded_classes := {"none", "read", "card", "move", "write"}
