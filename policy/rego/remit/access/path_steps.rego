# The steps that come of writing what another holder loads.
package remit.access

import data.remit.lib

# A holder of the whole host needs none. Where the grants have cut that down, they have taken what the host loads, and
# the judge of calls keeps it from the instructions of whoever reaches more.
path_steps(held) := {found |
	some given in held
	given.place.path != "/"
	some found in write_steps(given)
}

write_steps(given) := union({
	{write_step("instructions", instructions_hub(id), "the instructions in", given) |
		given.writable
		some id in instructed(given.place)
		not excepts_workspace(given.except, id)
	},
	{write_step("skills", "skills", "the skills in", given) |
		given.writable
		some folder in skill_folders
		lib.overlap(folder, given.place.path)
		not excepts(given.except, folder)
	},
	{write_step("host_code", "gateway", "what the host loads from", given) | runs_on_host(given)},
})

write_step(kind, hub, what, given) := step(
	kind,
	hub,
	sprintf("writing %s %s", [what, given.place.path]),
	sprintf("Take away the write access to %s.", [given.place.path]),
	given.setting,
)

excepts_workspace(except, id) if excepts(except, workspace_of[id])

skill_folders := {place.path | some place in input.gateway.skills} | {path | some path in input.gateway.managedSkills}

instructed(place) := {id | some id in place.aboveWorkspaceOf} | {id |
	some id in place.inWorkspaceOf
	instructs(workspace_of[id], place.path)
}

# OpenClaw puts the Markdown files at the top of a workspace, and its skills and memory, into the agent's prompt.
instructs(workspace, path) if {
	regex.match(`(?i)^(/[^/]+\.md|/(skills|memory|\.agents)(/.*)?)?$`, trim_prefix(path, workspace))
}

workspace_of := {workspace.agent: workspace.path | some workspace in input.gateway.workspaces}

runs_on_host(given) if {
	some item in given.place.sensitive
	item.kind in ({"socket"} | {kind | given.writable; some kind in ["openclaw", "system", "home"]})
	not item.path in skill_folders
	exposes(given.place.path, item)
	not withheld(given, item)
}

withheld(given, item) if excepts(given.except, item.path)

# A grant of a home folder leaves out what is protected in it.
withheld(given, item) if {
	item.kind == "home"
	given.except != []
}
