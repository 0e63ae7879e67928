package remit.audit

import data.remit.lib

workspaces := {agent.workspace.path | some agent in input.agents}

outside_workspaces(place) if {
	config_loads
	place.inWorkspaceOf == []
	place.absolute
	not sensitive(place)
}

redirected_to(roots, path) if {
	some root in roots
	root.symlinked
	lib.within(root.path, path)
}

# Such a root is reported as the card's folder.
is_stray_folder(folder, root) if {
	folder.path == root.path
	outside_workspaces(folder)
}

exposed_root(root) if {
	not root.path in workspaces
	sensitive(root)
}

# METADATA
# title: A card cannot be read
# description: A card whose workspace or authority is not valid JSON of the right shape cannot be reviewed.
# custom:
#   id: card-unreadable
#   code: card.damaged
#   severity: warning
#   fix: Run `remit doctor`, and then the repair that it names.
findings contains finding(rego.metadata.rule(), "card", card.id, "", message) if {
	some group in input.cardGroups
	group.problem != ""
	message := sprintf("%s, so it could name any folder", [group.problem])
	some card in group.cards
}

# METADATA
# title: A card's folder is outside every workspace
# description: >-
#   A worker runs in the card's folder. Outside every agent's workspace, nobody has set that folder aside for
#   it.
# custom:
#   id: card-outside-workspaces
#   code: card.outside_workspaces
#   severity: warning
#   fix: >-
#     Point the card at its agent's workspace with `remit workboard update CARD --workspace FOLDER`, and add
#     `--reset-authority` if that is refused. Or give the folder an agent of its own, or archive the card.
findings contains finding(rego.metadata.rule(), "card", card.id, group.folder.path, message) if {
	some group in input.cardGroups
	outside_workspaces(group.folder)
	not settled_by_grants(group.agent, group.folder.path)
	not redirected_to(group.authority.roots, group.folder.path)
	message := sprintf("a worker could change %s, which is in no agent's workspace", [spelt(group.folder)])
	some card in group.cards
}

# METADATA
# title: A card's path is not absolute
# description: A relative path means another folder wherever the Gateway is started.
# custom:
#   id: card-path-relative
#   code: path.invalid
#   severity: warning
#   fix: >-
#     Give the card an absolute path with `remit workboard update CARD --workspace FOLDER`. That cuts its authority
#     down to the agents' workspaces. With `--as operator.admin` it gets the whole host, and any folder will do.
findings contains finding(rego.metadata.rule(), "card", card.id, "", message) if {
	some group in input.cardGroups
	not group.folder.absolute
	not group.kind in {"none", "scratch"}
	message := sprintf("the card's path %q is not absolute, so it names no certain folder", [group.folder.stored])
	some card in group.cards
}

# METADATA
# title: A card has a host path and no stored authority
# description: >-
#   Nothing records that whoever wrote the path was allowed to reach it. The card adopts its dispatcher's
#   authority.
# custom:
#   id: card-authority-unknown
#   code: authority.unknown
#   severity: warning
#   fix: >-
#     Run `remit workboard narrow --all`. For a card that this leaves as it is, review its folder, and give it the
#     whole host with `remit workboard update CARD --reset-authority --as operator.admin`.
findings contains finding(rego.metadata.rule(), "card", card.id, group.folder.path, message) if {
	some group in input.cardGroups
	group.authority.kind == "none"
	group.folder.absolute
	not group.agent in on_kernel # whatever it borrows, its worker gets no more than the grants
	message := sprintf("the card names %s with no stored authority, and would borrow one", [group.folder.path])
	some card in group.cards
}

# METADATA
# title: A stored root is no workspace
# description: A card keeps its roots when an agent is removed or its workspace moves.
# custom:
#   id: root-foreign
#   code: authority.foreign_root
#   severity: warning
#   fix: >-
#     Archive the card, or run `remit workboard update CARD --reset-authority`, which gives the card every agent's
#     workspace. If its folder is in none of them, add `--workspace` and that of its agent.
findings contains finding(rego.metadata.rule(), "card", card.id, root.path, message) if {
	config_loads
	some group in input.cardGroups
	some root in group.authority.roots
	not root.path in workspaces
	not root.symlinked
	not sensitive(root)
	not is_stray_folder(group.folder, root)
	message := sprintf("the card still has authority over %s, which is no agent's workspace", [root.path])
	some card in group.cards
}

# METADATA
# title: A stored root has become a symlink
# description: >-
#   Roots are stored canonical and resolved again at dispatch, so a symlink on the way moves the authority to a
#   folder for which it was never given.
# custom:
#   id: root-redirected
#   code: authority.redirected
#   severity: error
#   fix: >-
#     Find out who made the symlink, and remove it. If the move was meant, run `remit workboard update CARD
#     --reset-authority`, which gives the card every agent's workspace. If its folder is in none of them, add
#     `--workspace` and that of its agent.
findings contains finding(rego.metadata.rule(), "card", card.id, root.path, message) if {
	some group in input.cardGroups
	some root in group.authority.roots
	root.symlinked
	not exposed_root(root)
	message := sprintf("a symlink leads the stored root %s to %s, which a worker could get", [root.stored, root.path])
	some card in group.cards
}

# METADATA
# title: A board cannot be read
# description: A board whose default workspace is not valid JSON of the right shape cannot be reviewed.
# custom:
#   id: board-unreadable
#   code: board.damaged
#   severity: warning
#   fix: Run `remit workboard boards set BOARD --default-workspace-kind scratch`, or give it another default.
findings contains finding(rego.metadata.rule(), "board", board.id, "", message) if {
	some board in input.boards
	board.problem != ""
	message := sprintf("%s, so it could name any folder", [board.problem])
}

# METADATA
# title: A board's default is outside every workspace
# description: The default is what clients offer for the board's new cards.
# custom:
#   id: board-outside-workspaces
#   code: board.outside_workspaces
#   severity: warning
#   fix: Set the board's default to an agent's workspace, or clear it.
findings contains finding(rego.metadata.rule(), "board", board.id, board.folder.path, message) if {
	some board in input.boards
	outside_workspaces(board.folder)
	message := sprintf("new cards could be pointed at %s, which is in no agent's workspace", [spelt(board.folder)])
}
