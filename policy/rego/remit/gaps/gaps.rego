# METADATA
# title: The gaps in the grants
# description: How a bound agent gets past its grants where no hook on tool calls can stop it, and what closes each way.
# schemas:
#   - input: schema.gaps.data
package remit.gaps

import data.remit.access
import data.remit.lib

# A gap, built from the metadata of the rule that gives it. The text follows the agent's name.
gap(rule, agent, path, text) := {
	"agent": agent.id,
	"code": rule.custom.code,
	"path": path,
	"message": sprintf("agent %s %s", [agent.id, text]),
	"fix": lib.with_commands(replace(rule.custom.fix, "confine AGENT", sprintf("confine %s", [agent.id]))),
	"setting": object.get(rule.custom, "setting", ""),
}

closed_by(open, settings) := object.union(open, {"set": settings})

# An agent with no entry lacks only what `never` and protection take, which is not to be advised away.
grantable(open, agent, folder) := object.union(open, {"grant": [agent.id, option(folder.writable), folder.path]}) if {
	agent.grants.listed
	access.closing_grants({folder}) != set()
} else := open

option(true) := "--write"

option(false) := "--read"

bound := [subject | some subject in input.bound; access.narrowed(subject.agent)]

agents := [subject.agent | some subject in bound]

on_host(agent) if not access.sandboxes_main(agent.sandbox)

on_host(agent) if {
	some stored in agent.sessions
	access.may_be_on_host(agent, stored)
}

# METADATA
# title: A grant to write names a protected path
# description: No grant lets an agent change what the host loads, runs or keeps secret, so it may only read that path.
# custom:
#   id: gap-protected-write
#   code: grants.protected
#   severity: error
#   fix: In the grants file, move that path from `write` to `read`, or take it out.
found contains gap(rego.metadata.rule(), agent, place.path, text) if {
	some agent in agents
	some place in agent.grants.write
	access.write_protected(place.path)
	text := sprintf("is granted to write %s, which is protected, so it may only read there", [place.path])
}

# METADATA
# title: A grant goes through a link that a command could change
# description: >-
#   A sandboxed command can point a symbolic link in a folder that it writes at anything. A grant through such a link
#   gives nothing, and a confined agent whose workspace lies behind one gets no sandbox.
# custom:
#   id: gap-loose-link
#   code: grants.link
#   severity: error
#   fix: Check where the link leads, and name that path in its place.
found contains gap(rego.metadata.rule(), agent, loose.link, text) if {
	some loose in input.gateway.grants.looseLinks
	some agent in agents
	relies_on(agent, loose)
	text := sprintf(
		"relies on %s, which leads to %s through the link %s, and the commands of %s can change that link",
		[loose.stored, loose.path, loose.link, loose.writer],
	)
}

# METADATA
# title: A bound agent's workspace is out of its grants
# description: >-
#   OpenClaw reads `AGENTS.md`, the memory and other files of a workspace into each prompt, with no tool call.
# custom:
#   id: gap-workspace
#   code: grants.workspace
#   severity: error
#   setting: workspace
#   fix: Move the agent's workspace, or give the agent an entry in the grants file, which makes the workspace its own.
found contains gap(rego.metadata.rule(), agent, path, text) if {
	some agent in agents
	path := agent.workspace.path
	not agent.grants.listed
	access.barred(path)
	text := sprintf("may not read its workspace %s, yet OpenClaw puts files from there into its prompt", [path])
}

# METADATA
# title: A bound agent's memory holds files that its grants do not give
# description: >-
#   OpenClaw indexes the extra paths of an agent's memory by itself. A search names no path, so every search is refused.
# custom:
#   id: gap-memory
#   code: grants.memory
#   severity: error
#   setting: memory.search.extraPaths
#   fix: Take that path out of `memory.search.extraPaths`.
found contains grantable(gap(rego.metadata.rule(), agent, folder.path, text), agent, folder) if {
	some agent in agents
	some folder in access.breaking_memory(agent)
	text := sprintf("may not search its memory, which holds %s, since its grants do not give all of that", [folder.path])
}

# METADATA
# title: A bound agent has a scheduled job that runs on the host
# description: The scheduler runs a job's command, or its script under the Node executor, with no tool call.
# custom:
#   id: gap-job
#   code: grants.job
#   severity: error
#   fix: Disable that job, or give it to an agent that the grants do not bind.
found contains gap(rego.metadata.rule(), agent, "/", text) if {
	some agent in agents
	some job in input.gateway.jobs
	job.agent == agent.id
	text := sprintf("has the scheduled job %q, which runs on the host where its grants do not hold", [job.name])
}

# METADATA
# title: A bound agent could not be checked for gaps
# description: A stored session or a scheduled job that cannot be read may lead past the grants.
# custom:
#   id: gap-unchecked
#   code: grants.unchecked
#   severity: error
#   fix: Restore the permissions of that store, or mend it.
found contains gap(rego.metadata.rule(), subject.agent, "", text) if {
	some subject in bound
	some what in subject.unread
	text := sprintf("may get past its grants unseen, since remit cannot read its %s", [what])
}

relies_on(agent, loose) if {
	some place in array.flatten([agent.grants.read, agent.grants.write, [agent.workspace, agent.cwd]])
	place.stored == loose.stored
}

relies_on(agent, loose) if {
	agent.id == loose.writer
	loose.path in access.never
}
