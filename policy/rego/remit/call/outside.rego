package remit.call

import data.remit.access
import data.remit.lib

# METADATA
# title: A tool opens only what its session holds
# description: >-
#   A file or media tool is refused a host path that `remit audit` does not give its session, and a write to one that
#   the session may only read. A name is judged where its links lead, in every way in which OpenClaw might read it.
#   Any skill's folder and the session's own attachments may be read. A place that exists only in a sandbox is
#   not judged. The host's path goes into the record, and is not told to the worker.
# custom:
#   id: call-stays-inside
#   code: call.outside
#   step: 6
#   fix: Keep to your own folder. If your work needs that path, block your card and say why.
deny contains lib.reason(rego.metadata.rule(), sprintf("you may not %s that path", [use_of(file)])) if {
	some file in outside_files
}

outside_files contains file if {
	not "config.invalid" in input.verdict.codes # nobody then knows what it holds
	input.call.entry.roots in access.file_roots
	some file in input.call.files
	file.opened
	not access.may_open(input.held, file)
}

use_of(file) := "write" if {
	file.written
} else := "read"
