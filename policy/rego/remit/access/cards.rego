# What a card changes about its worker. A card is {folder, worktree, authority}.
package remit.access

# A release that stores no authority treats every card as unrestricted.
open_authority(card) if card.authority.kind != "restricted"

open_authority(_) if not input.gateway.workspaceAuthority

# What keeps a worker from any restricted card: its back end, and the ways in which it could leave its sandbox.
restricted_obstacles(worker) := union({
	sandbox_obstacles(worker.agent.sandbox),
	{"backend" | workers_on_kernel(worker.agent.sandbox)},
	{"host_tools" | some name in refused_tools(worker.agent.tools); tool_table[name].class == "host"},
})

# The summary of a worker by which its cards are told apart.
intake(worker) := {
	"sandboxed": worker.sandboxed,
	"workspace": worker.agent.workspace.path,
	"obstacles": restricted_obstacles(worker),
}

# The gate has further reasons to deny a card, but curing those gives its worker no more.
can_start(taker, card) if {
	open_authority(card)
	not taker.sandboxed
}

can_start(taker, card) if {
	open_authority(card)
	fits_sandbox(card.folder.path, taker.workspace)
}

can_start(taker, card) if {
	taker.obstacles == set()
	fits_sandbox(card.folder.path, taker.workspace)
}

# The folders that a card names, whether or not it can start. A restricted card runs in place, never in a worktree.
card_paths(card) := union({
	{held_path("card_folder", card.folder, card_writes(card.authority)) | card.folder.path != ""},
	{copy_of(card.folder.path, held_path("card_worktree", card.worktree, true)) |
		card.worktree.path != ""
		open_authority(card)
	},
})

# A card that stores no authority adopts its dispatcher's.
card_writes(authority) if {
	authority.kind == "none"
} else := authority.writable

# All that matters about a card to what its worker has besides.
card_shape(card) := {"ownFolder": card.folder.path != "", "unrestricted": card.authority.kind == "unrestricted"}

# No sender is behind a dispatch, so none lends the worker its elevation. In a folder of its own it lacks its agent's
# workspace, and keeps the media roots that lie there.
worker_paths(worker, shape) := {for_card(given, shape) |
	some given in (paths(worker) | {media | shape.ownFolder; some media in media_paths(worker)})
	not given.kind in ({"elevated_for_senders"} | {"workspace" | shape.ownFolder; not given.mounted})
}

for_card(given, shape) := given if {
	given.mounted
} else := held_path("agent_workspace", given.place, given.writable) if {
	given.kind == "workspace"
} else := held_path("unrestricted", given.place, given.writable) if {
	given.kind == "no_sandbox"
	shape.unrestricted
} else := given

card_session_paths(worker, card) := card_paths(card) | worker_paths(worker, card_shape(card))

# An unrestricted card may name any folder, which becomes its worker's workspace.
new_card_paths(worker) := {file_path("new_card_folder", worker, host) |
	not worker.sandboxed
	worker.agent.workspaceOnly
}
