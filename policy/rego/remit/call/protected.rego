package remit.call

import data.remit.lib

# METADATA
# title: No file tool writes what Git runs
# description: Git's hooks and config run programs on the host, the next time that someone uses Git in the workspace.
# custom:
#   code: call.protected
#   step: 4
#   fix: Leave those files alone, and say on your card what you wanted to change.
deny contains lib.reason(rego.metadata.rule(), "that would write Git's hooks or config") if {
	input.call.class == "write"
	some path in input.call.paths
	runs_on_host(path)
}

runs_on_host(path) if {
	regex.match(`(?i)/\.git(config)?$|/\.git/((modules|worktrees)/.+/)?(hooks(/.*)?|config(\.worktree)?|commondir)$`, path)
}

runs_on_host(path) if lib.within_any(input.run.gitFiles, path)
