# The steps that come of writing what another holder loads.
package remit.access

import data.remit.lib

path_steps(held) := {found | some given in held; some found in steps_by(given)}

# A holder of the whole host needs none. Where the grants have cut it down, they have taken what the host loads too.
steps_by(given) := write_steps(given) if {
	given.place.path != "/"
} else := {root_step(hub) | given.writable; given.except != []; some hub in instructions_outside(given.except)}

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

root_step(hub) := step(
	"instructions",
	hub,
	"writing the instructions in its workspace",
	"Add the other agent's workspace to `never`, or grant this agent only the folders that it needs.",
	"sandbox.mode",
)

# Many agents may have nearly the whole host, so the workspaces that the grants hide together share one hub.
instructions_outside(except) := union({hubs_among(hub, ids, except) | some hub, ids in neighbors})

hubs_among(hub, ids, except) := {hub} if {
	every id in ids {
		not excepts_workspace(except, id)
	}
} else := {instructions_hub(id) | some id in ids; not excepts_workspace(except, id)}

excepts_workspace(except, id) if excepts(except, workspace_of[id])

neighbors[hub] contains id if {
	some id, path in workspace_of
	hub := neighbors_hub(path)
}

neighbors_hub(workspace) := sprintf("instructions inside %s", [max({"/"} | (hiding_folders & folders))]) if {
	folders := folders_over(workspace) | {workspace}
}

hiding_folders := never | {path | path := input.gateway.grants.stateDir}

skill_folders := {place.path | some place in input.gateway.skills} | {path | some path in input.gateway.managedSkills}

# OpenClaw puts the Markdown files at the top of a workspace, and its skills and memory, into the agent's prompt.
instructed(place) := {id | some id in place.aboveWorkspaceOf} | {id |
	some id in place.inWorkspaceOf
	rest := trim_prefix(place.path, workspace_of[id])
	regex.match(`^(/[^/]+\.md|/(skills|memory|\.agents)(/.*)?)?$`, rest)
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
