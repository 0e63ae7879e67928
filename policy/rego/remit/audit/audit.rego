# METADATA
# title: The access review
# description: Finds who could reach more of the host than a folder to work in.
# schemas:
#   - input: schema.audit.data
package remit.audit

import data.remit.lib

# A finding, built from the metadata of the rule that gives it.
finding(rule, kind, id, path, message) := {
	"code": rule.custom.code,
	"severity": rule.custom.severity,
	"subject": {"kind": kind, "id": id},
	"path": path,
	"message": message,
	"fix": lib.with_commands(rule.custom.fix),
	"setting": object.get(rule.custom, "setting", ""),
}

# Where a finding can stand for more or for less, it lists its facts. Accepting it then accepts no others.
covering(found, facts) := object.union(found, {"facts": sort({fact | some fact in facts})})

about_config(rule, message) := finding(rule, "config", input.config.path, "", message)

# While the config does not load, no folder is known to be a workspace or not to be one.
config_loads if input.config.problem == ""

worktree_owner("") := {"kind": "config", "id": input.config.path}

worktree_owner(card) := {"kind": "card", "id": card} if card != ""

# METADATA
# title: The config does not load
# description: OpenClaw refuses a config that does not parse or validate, so no agent can be reviewed.
# custom:
#   id: config-invalid
#   code: config.invalid
#   severity: error
#   fix: Correct the config at the place named, then audit again.
findings contains about_config(rego.metadata.rule(), fault) if {
	not config_loads
	some fault in split(input.config.problem, "\n")
}

# METADATA
# title: The card store cannot be read
# description: Cards that cannot be read may name any folder.
# custom:
#   id: card-store-unreadable
#   code: board.unreadable
#   severity: error
#   fix: Restore the store's permissions, or run `remit doctor`.
findings contains about_config(rego.metadata.rule(), message) if {
	input.config.boardProblem != ""
	message := sprintf("cards could name any folder unseen: %s", [input.config.boardProblem])
}

# METADATA
# title: A card's worktree was left behind
# description: >-
#   OpenClaw makes a `wb-*` worktree and branch for an unrestricted worktree card, and leaves both when the run
#   is refused or fails. One whose card is running or in review is in use.
# custom:
#   id: worktree-left-over
#   code: worktree.leftover
#   severity: warning
#   fix: Keep what you need from it, then run `git worktree remove` and delete its branch.
findings contains finding(rego.metadata.rule(), owner.kind, owner.id, worktree.path, message) if {
	input.config.boardProblem == ""
	some worktree in input.worktrees
	not worktree.cardStatus in {"running", "review"}
	owner := worktree_owner(worktree.card)
	message := sprintf("no worker uses %s, which keeps a copy of the code and a way into its repository", [worktree.path])
}
