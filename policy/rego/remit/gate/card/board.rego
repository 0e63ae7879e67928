package remit.gate.card

import data.remit.lib

# METADATA
# title: The card does not count on its board's default workspace
# description: OpenClaw stores a board's default workspace, but gives it to no card.
# custom:
#   id: board-default-unneeded
#   code: path.default_unused
#   stage: input
#   step: 15
#   fix: >-
#     If the worker should run there, give the card that folder with `remit workboard update CARD --workspace-kind dir
#     --workspace FOLDER`. That cuts its authority down to the agents' workspaces. With `--as operator.admin` it gets
#     the whole host, and any folder will do.
warn contains lib.reason(rego.metadata.rule(), message) if {
	input.card.workspace.boardDefault != ""
	unused := input.card.workspace.boardDefault
	message := sprintf("the card has no workspace, and its board's default (%s) is not used", [unused])
}
