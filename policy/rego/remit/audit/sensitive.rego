package remit.audit

import data.remit.access
import data.remit.lib

sensitive(place) if {
	some item in place.sensitive
	access.exposes(place.path, item)
}

# One example of each kind, the nearest to the root.
exposure(place) := sprintf("%s reaches %s", [spelt(place), lib.listed(examples)]) if {
	place.sensitive != []
	examples := [sprintf("%s (%s)", [first[2], first[1]]) |
		some kind in ["home", "credentials", "openclaw", "socket", "system"]
		first := min({[count(item.path), item.path, item.what] |
			some item in place.sensitive
			item.kind == kind
			access.exposes(place.path, item)
		})
	]
	examples != []
}

spelt(place) := sprintf("%s (stored as %s)", [place.path, place.stored]) if {
	place.symlinked
} else := place.path

exposed contains ["agent", agent.id, agent.workspace.path, "the workspace", text] if {
	some agent in input.agents
	text := exposure(as_left_to(agent.id, agent.workspace))
}

exposed contains ["agent", agent.id, bind.source.path, "the bind of", text] if {
	some agent in in_containers
	some bind in agent.binds
	bind.source.path != agent.workspace.path
	text := exposure(as_left_to(agent.id, bind.source))
}

exposed contains ["card", card.id, group.folder.path, "the card's folder", text] if {
	some group in input.cardGroups
	group.folder.absolute
	text := exposure(as_left_to(group.agent, group.folder))
	some card in group.cards
}

exposed contains ["card", card.id, group.worktree.path, "the card's worktree", text] if {
	some group in input.cardGroups
	group.worktree.absolute
	text := exposure(as_left_to(group.agent, group.worktree))
	some card in group.cards
}

# A root that is a workspace is reported once, for its agent.
exposed contains ["card", card.id, root.path, "the stored root", text] if {
	some group in input.cardGroups
	some root in group.authority.roots
	not root.path in workspaces
	root.path != group.folder.path
	text := exposure(as_left_to(group.agent, root))
	some card in group.cards
}

exposed contains ["board", board.id, board.folder.path, "the board's default", text] if {
	some board in input.boards
	text := exposure(board.folder)
}

exposed contains ["container", container.id, mount.source.path, "the mount of", text] if {
	some container in unexplained
	some mount in container.mounts
	not own_skills(container, mount)
	text := exposure(mount.source)
}

# OpenClaw gives each sandbox a copy of its skills, from a folder that is protected against the others.
own_skills(container, mount) if {
	container.kind == "sandbox"
	not mount.writable
	startswith(mount.source.path, concat("", [input.config.stateDir, "/sandbox/skills-workspaces/"]))
}

# METADATA
# title: A holder reaches a sensitive path
# description: >-
#   No workspace, bind, card, stored root, board default or mount may reach credentials, a system folder, an
#   engine socket, a whole home folder, or OpenClaw's config and databases. A folder of its own inside a home or
#   the state directory is fine. The Gateway's container does not count.
# custom:
#   id: sensitive-path-reached
#   code: path.sensitive
#   severity: error
#   setting: workspace
#   fix: Point it at a folder that holds only the work, and replace any credential that it could read.
findings contains covering(found, [role, text]) if {
	some [kind, id, path, role, text] in exposed
	message := sprintf("%s %s, so whoever works there could take secrets or widen their own authority", [role, text])
	found := object.union(finding(rego.metadata.rule(), kind, id, path, message), object.get(role_advice, role, {}))
}

role_advice := {
	"the bind of": {"setting": "sandbox.docker.binds"},
	"the workspace": {"fix": concat(" ", [
		"Move what is named out of the workspace, or move the agent's work to a folder of its own.",
		"Replace any credential that it could read.",
	])},
}
