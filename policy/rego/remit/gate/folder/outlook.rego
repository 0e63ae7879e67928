# Warnings about cards that OpenClaw starts, and that then go otherwise than their author meant.
package remit.gate.folder

import data.remit.access
import data.remit.lib

other_folder := "a new worktree" if {
	input.card.workspace.kind == "worktree"
} else := target if {
	not access.fits_sandbox(target, input.agent.workspace)
} else := sprintf("%s, which the config spells through a symlink", [target]) if {
	names_folder
	input.agent.workspaceLinked
}

default other_way := {}

other_way := {"fix": concat(" ", [
	"Make it a scratch card, and name the folder in its notes.",
	"Its worker has each granted folder at the host's own path, and can make a worktree itself.",
])} if {
	input.derived.kernel
}

# METADATA
# title: A sandboxed worker stays in its agent's workspace
# description: >-
#   OpenClaw lets an unrestricted card name any folder, but a sandboxed run in another than the agent's
#   workspace fails with "cwd override is not supported".
# custom:
#   id: sandboxed-cwd-supported
#   code: worker.cwd_unsupported
#   stage: authority
#   step: 220
#   fix: Make it a scratch card, or assign it to an agent that has this folder as its workspace or has no sandbox.
warn contains object.union(lib.reason(rego.metadata.rule(), message), other_way) if {
	input.derived.unconfined
	input.derived.sandboxed
	message := sprintf("agent %s is sandboxed, so OpenClaw will fail its run in %s", [input.agent.id, other_folder])
}

# METADATA
# title: A worktree card gets a worktree
# description: OpenClaw makes no worktree for a restricted card. Its worker changes the checkout itself.
# custom:
#   id: worktree-made
#   code: worker.no_worktree
#   stage: confinement
#   step: 221
#   fix: Make it a `dir` card if that is meant, or give the agent a clone of its own.
warn contains lib.reason(rego.metadata.rule(), sprintf("the worker will run in the main checkout %s", [target])) if {
	confined
	names_folder
	input.card.workspace.kind == "worktree"
}
