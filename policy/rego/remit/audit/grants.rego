# How the grants file stands, and what it changes about the other findings.
package remit.audit

import data.remit.access
import data.remit.lib

# The agents that the grants hold. The input has none while the file is not counted.
narrowed_agents := {id | some id, agent in agents; access.narrowed(agent)}

# The same with those that the kernel holds, each as what holds it sees it.
held_agents := object.union(
	{id: agents[id] | some id in narrowed_agents},
	{id: agent | some id, agent in walled; access.sandboxes_main(agent.sandbox)},
)

# A place with only those of its sensitive paths that the grants leave an agent. A home is there to be granted.
as_left_to(id, place) := object.union(place, {"sensitive": left}) if {
	agent := held_agents[id]
	left := [item |
		some item in place.sensitive
		item.kind != "home"
		access.gives(agent, inner_of(place.path, item.path), false)
	]
} else := place

inner_of(path, other) := other if {
	access.covers(path, other)
} else := path

# An entry is the operator's word on where its agent works, and a folder that it does not give cannot be changed.
settled_by_grants(id, _) if held_agents[id].grants.listed

settled_by_grants(id, path) if {
	id in narrowed_agents
	not access.gives(agents[id], path, true)
}

some_agents(ids) := sprintf("agent %s", [ids[0]]) if {
	count(ids) == 1
} else := sprintf("agents %s", [lib.listed(ids)]) if {
	count(ids) <= 5
} else := sprintf("%d agents", [count(ids)])

default unheld := "the grants do not hold"

unheld := "the grants hold only the commands and file tools of" if only_kernel_holds(input.grants.bound)

steps_to_enforce := {
	"absent": "Run `remit plugin install`.",
	"disabled": "Run `remit plugin install`, and undo any setting that still turns the plugin off.",
	"observing": "Set `plugins.entries.remit.config.mode` to `enforce`.",
	"unasked": "Start the Gateway if it is down, then follow `remit plugin status`.",
	"outdated": "Run `remit plugin install`, then restart the Gateway.",
	"not in force": "Follow `remit plugin status`.",
}

# METADATA
# title: The grants file has a mistake
# description: >-
#   The plugin refuses the calls of each agent that the mistake leaves in doubt. Nobody knows what those will have once
#   it is mended, so the review gives them all that they would have without the file.
# custom:
#   id: grants-mistaken
#   code: grants.invalid
#   severity: error
#   setting: grants
#   fix: Correct the grants file at the line named, then audit again.
findings contains about_config(rego.metadata.rule(), mistake) if some mistake in input.grants.mistakes

# METADATA
# title: Nothing enforces the grants
# description: >-
#   The grants of an agent that is not confined hold only while the Gateway runs the plugin in enforce mode. Until it
#   proves that, the review shows all that OpenClaw gives the agent.
# custom:
#   id: grants-unenforced
#   code: grants.unenforced
#   severity: warning
#   setting: grants
#   fix: Put the plugin in force and in enforce mode, by the step that the finding names.
findings contains object.union(about_config(rego.metadata.rule(), message), {"fix": fix}) if {
	input.grants.bound != []
	fix := lib.with_commands(steps_to_enforce[input.grants.obstacle])
	message := sprintf("%s %s, because %s", [unheld, some_agents(input.grants.bound), input.grants.reason])
}

# METADATA
# title: An agent has no entry in the grants file
# description: >-
#   While `never` names something, an agent with no entry and no sandbox is kept only from those paths, the protected
#   ones and the host's commands.
# custom:
#   id: grants-unlisted
#   code: grants.unlisted
#   severity: info
#   setting: grants
#   fix: Nothing, if it needs all that. Otherwise give it an entry that has only the folders it needs.
findings contains object.union(about_agent(rego.metadata.rule(), agent, "", text), {"fix": fix}) if {
	some agent in input.agents
	agent.id in narrowed_agents
	not agent.grants.listed
	roams(sessions[agent.id][0])
	text := "has no entry in the grants file, so its file tools are kept only from `never` and the protected paths"
	fix := sprintf("To keep it to its workspace and the folders that it needs, run %s.", [granting(agent.id)])
}

granting(id) := concat("", [lib.with_commands("`remit grant "), id, " --write FOLDER`"])
