package remit.audit

import data.remit.lib

# Unlike a partial rule, a whole one is worked out once, however many keys are looked up.
agents := {agent.id: agent | some agent in input.agents}

# Each pair is reported once: for the inner workspace, or for the later of two agents with the same one.
reports_overlap(inner, outer) if inner.workspace.path != outer.workspace.path

reports_overlap(inner, outer) if outer.id < inner.id

# METADATA
# title: Two agents share a folder
# description: An agent that can write in another's workspace can change that agent's instructions, skills and code.
# custom:
#   id: workspaces-overlap
#   code: workspace.overlap
#   severity: warning
#   setting: workspace
#   fix: Give each agent a workspace that neither contains nor lies in another's.
findings contains covering(found, [sprintf("agent %s", [id])]) if {
	some agent in input.agents
	some id in agent.workspace.inWorkspaceOf
	outer := agents[id].workspace
	reports_overlap(agent, agents[id])
	not sensitive(outer)
	message := sprintf("agent %s could change the files of agent %s: its workspace %s is or contains %s", [
		id, agent.id,
		outer.path, agent.workspace.path,
	])
	found := finding(rego.metadata.rule(), "agent", agent.id, agent.workspace.path, message)
}

# METADATA
# title: A workspace lies inside another checkout
# description: Git commands in the workspace would act on the enclosing repository.
# custom:
#   id: workspace-nested
#   code: git.nested
#   severity: warning
#   setting: workspace
#   fix: Make the workspace a checkout of its own (`git init` or `git clone`), or move it out of the other one.
findings contains covering(found, [agent.git.root]) if {
	some agent in input.agents
	lib.in_other_checkout(agent.git, agent.workspace.path)
	message := sprintf("Git commands in %s would change the checkout %s around it", [agent.workspace.path, agent.git.root])
	found := finding(rego.metadata.rule(), "agent", agent.id, agent.workspace.path, message)
}

# METADATA
# title: A workspace's Git metadata leads out of it
# description: >-
#   A linked worktree, a submodule, a symlinked `.git`, `commondir`, alternates, `core.worktree` or an included
#   config lets Git on the host read or write outside the workspace. Hard links count too, and so does metadata
#   that cannot be read.
# custom:
#   id: git-metadata-outside
#   code: git.external_metadata
#   severity: warning
#   setting: workspace
#   fix: >-
#     Use a full clone as the workspace (`git clone --no-hardlinks`, without `--shared` or `--reference`). If other
#     clones were made from it, make those with `--no-hardlinks` too.
findings contains covering(finding(rego.metadata.rule(), "agent", agent.id, agent.workspace.path, message), ways) if {
	some agent in input.agents
	not lib.in_other_checkout(agent.git, agent.workspace.path)
	ways := lib.git_escapes(agent.git, agent.workspace.path)
	count(ways) > 0
	message := sprintf("Git on the host could reach outside %s on a worker's behalf: %s", [
		agent.workspace.path,
		concat("; ", array.slice(sort(ways), 0, 5)),
	])
}

# METADATA
# title: Git would run a workspace's program on the host
# description: >-
#   A hook, or a setting such as `core.hooksPath`, `core.fsmonitor` or a filter, runs outside any sandbox when
#   someone uses Git in the workspace. So does `.openclaw/worktree-setup.sh` when OpenClaw makes a worktree.
#   An agent that can write there can change it.
# custom:
#   id: git-host-program
#   code: git.host_program
#   severity: warning
#   setting: workspace
#   fix: Remove the hook or the setting, or review it and what it runs before you use Git there on the host.
findings contains covering(found, agent.git.programs) if {
	some agent in input.agents
	count(agent.git.programs) > 0
	message := sprintf("Git in %s would run a program on the host: %s", [
		agent.workspace.path,
		lib.listed(agent.git.programs),
	])
	found := finding(rego.metadata.rule(), "agent", agent.id, agent.workspace.path, message)
}

# METADATA
# title: A run left a program for Git to run on the host
# description: A hook, a setting or `.openclaw/worktree-setup.sh` appeared or changed during a run.
# custom:
#   id: git-program-planted
#   code: git.planted
#   severity: error
#   fix: Do not use Git in that folder until you have read it. Then remove it, or suppress this finding.
findings contains covering(finding(rego.metadata.rule(), owner.kind, owner.id, item.path, message), item.facts) if {
	some item in input.planted
	owner := planter(item)
	message := sprintf("a run of this %s left %s in %s", [owner.kind, item.what, item.path])
}

planter(item) := {"kind": "agent", "id": item.agent} if item.card == ""

planter(item) := {"kind": "card", "id": item.card} if item.card != ""
