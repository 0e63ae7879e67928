package remit.call

import data.remit.access
import data.remit.lib

# METADATA
# title: No file tool writes what Git runs
# description: >-
#   Git's hooks and config, the user's own among them, run programs on the host the next time that someone uses Git in
#   the workspace. OpenClaw runs `.openclaw/worktree-setup.sh` there when it makes a worktree.
# custom:
#   id: call-spares-git-programs
#   code: call.protected
#   step: 4
#   fix: Leave those files alone, and tell your operator what you wanted to change.
deny contains lib.reason(rego.metadata.rule(), "that would write Git's hooks or config, or a setup script") if {
	count(protected_paths) > 0
}

protected_paths contains file.path if {
	some file in input.call.files
	file.written
	access.git_runs(file.path, input.run.gitFiles)
}
