package remit.call

import data.remit.access
import data.remit.lib

# METADATA
# title: A tool opens only what its session holds
# description: >-
#   A file or media tool is refused a host path that `remit audit` does not give its session, and a write to one that
#   the session may only read. A name is judged where its links lead, in every way in which OpenClaw might read it.
#   Skills, OpenClaw's documentation and the session's own attachments may be read. A place that exists only in a
#   sandbox is not judged, and a confined agent may read the system's folders, as its commands can.
#   An agent that the grants bind is told the `remit grant` line that would allow the call. For any other, the host's
#   path goes only into the record.
# custom:
#   id: call-stays-inside
#   code: call.outside
#   step: 6
#   fix: Keep to your own folder. If your work needs that path, block your card and say why.
deny contains object.union(lib.reason(rego.metadata.rule(), ""), outside_words(file)) if some file in outside_files

outside_words(file) := {"message": sprintf("you may not %s that path", [use_of(file)])} if {
	not input.run.bound
} else := {
	"message": sprintf("your grants do not let you %s %s", [use_of(file), file.path]),
	"fix": "If your work needs it, ask your operator for the grant.",
} if {
	grantable(file)
} else := {
	"message": sprintf("%s is protected, and no grant lets you %s it", [file.path, use_of(file)]),
	"fix": "Leave it alone, and tell your operator what you wanted to do.",
}

outside_files contains file if {
	judges_files
	some file in input.call.files
	file.opened
	not reads_system(file)
	not access.may_open(input.held, input.run.bound, file)
}

# A name such as /proc/self/fd/9 leads elsewhere for the Gateway than for remit.
outside_files contains file if {
	judges_files
	input.run.bound
	not input.run.sandboxed
	some file in input.call.files
	through_a_process(file)
}

reads_system(file) if {
	file.system
	not file.written
}

through_a_process(file) if regex.match(`^/(proc/[^/]+/(.+/)?(fd|map_files|cwd|root)|dev/fd)(/|$)`, file.path)

# While the config or the grants cannot be read, nobody knows what a session holds.
judges_files if {
	not "config.invalid" in input.verdict.codes
	input.run.grantsProblem == ""
	names_host_files
}

names_host_files if input.call.entry.roots in access.file_roots

# The grants also hold the files that another tool is told to upload, show or save.
names_host_files if {
	input.run.bound
	input.call.entry.class in {"browser", "none"}
}

use_of(file) := "write" if {
	file.written
} else := "read"

wanted contains {"option": use_of(file), "value": least_to_grant(file), "keep": input.run.listed == false} if {
	input.run.bound
	some file in outside_files
	grantable(file)
}

grantable(file) if {
	not through_a_process(file)
	not sealed_for(file)
}

sealed_for(file) if {
	file.written
	some item in file.protected
	access.seals(item, file.path)
}

# One file is seldom all that the work needs, so its folder is asked for, unless that would give too much, or
# would not give the file.
least_to_grant(file) := file.path if {
	granted_alone(file)
} else := file.folder

granted_alone(file) if file.folder == "/"

granted_alone(file) if file.path in file.never

granted_alone(file) if {
	some given in input.held
	file.path in given.except
}

granted_alone(file) if {
	some item in file.protected
	not access.ordinary(file.folder, item.except)
}
