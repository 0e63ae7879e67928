# What no confined session may have. The installation's protected paths are facts, each {path, kind, what, except}.
package remit.access

import data.remit.lib

# Whether a holder of a folder has all or part of a protected path.
exposes(folder, item) if {
	lib.overlap(folder, item.path)
	not ordinary(folder, item.except)
}

# Whether a protected path keeps every grant from writing a path. A home is there to be granted: what must stay hidden
# in it is protected by itself.
seals(item, path) if {
	item.kind != "home"
	lib.within(item.path, path)
	not ordinary(path, item.except)
}

# A folder of its own inside a home, or inside the state directory, is ordinary wherever those lie.
ordinary(folder, exceptions) if {
	some exception in exceptions
	exception != folder
	lib.within(exception, folder)
}

# Whether Git, or OpenClaw when it makes a worktree, would run or obey this file on the host.
# The files are those that a checkout's config names besides.
git_runs(path, _) if {
	regex.match(`(?i)/\.git(config)?$|/\.git/((modules|worktrees)/.+/)?(hooks(/.*)?|config(\.worktree)?|commondir)$`, path)
}

git_runs(path, _) if regex.match(`(?i)/\.config/git/(config|hooks(/.*)?)$|/\.openclaw/worktree-setup\.sh$`, path)

git_runs(path, files) if lib.within_any(files, path)
