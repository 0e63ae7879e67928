package remit.audit

import data.remit.lib

agents[agent.id] := agent if some agent in input.agents

git_escapes[agent.id] contains sprintf("its .git is a %s", [replace(agent.git.dotGit, "other", "special file")]) if {
	some agent in input.agents
	not agent.git.dotGit in {"none", "directory"}
}

git_escapes[agent.id] contains sprintf("%s leads to %s", [pointer.via, pointer.target]) if {
	some agent in input.agents
	some pointer in agent.git.pointers
	not lib.within(agent.workspace.path, pointer.target)
}

git_escapes[agent.id] contains agent.git.problem if {
	some agent in input.agents
	agent.git.problem != ""
}

nested(agent) if not agent.git.root in {"", agent.workspace.path}

# METADATA
# title: No two agents share a folder
# description: An agent that can write in another's workspace can change that agent's instructions, skills and code.
# custom:
#   code: workspace.overlap
#   severity: warning
#   fix: Give each agent a workspace that neither contains nor lies in another's.
findings contains finding(rego.metadata.rule(), "agent", agent.id, agent.workspace.path, message) if {
	some agent in input.agents
	some id in agent.workspace.inWorkspaceOf
	outer := agents[id].workspace

	# Each pair once: for the inner workspace, or for the later of two agents with the same one.
	[outer.path, id] < [agent.workspace.path, agent.id]
	not sensitive(outer)
	message := sprintf("agent %s could change the files of agent %s: its workspace %s is or contains %s", [
		id, agent.id,
		outer.path, agent.workspace.path,
	])
}

# METADATA
# title: A workspace is not inside another checkout
# description: Git commands in the workspace would act on the enclosing repository.
# custom:
#   code: git.nested
#   severity: warning
#   fix: Make the workspace a checkout of its own (`git init` or `git clone`), or move it out of the other one.
findings contains finding(rego.metadata.rule(), "agent", agent.id, agent.workspace.path, message) if {
	some agent in input.agents
	nested(agent)
	message := sprintf("Git commands in %s would change the checkout %s around it", [agent.workspace.path, agent.git.root])
}

# METADATA
# title: A workspace holds its own Git metadata
# description: >-
#   A linked worktree, a submodule, a symlinked `.git`, `commondir`, alternates, `core.worktree` or an included
#   config lets Git on the host read or write outside the workspace. Metadata that cannot be read counts too.
# custom:
#   code: git.external_metadata
#   severity: warning
#   fix: Use a full clone as the workspace (`git clone --no-hardlinks`, without `--shared` or `--reference`).
findings contains finding(rego.metadata.rule(), "agent", id, agent.workspace.path, message) if {
	some id, ways in git_escapes
	agent := agents[id]
	not nested(agent)
	message := sprintf("Git on the host could reach outside %s on a worker's behalf: %s", [
		agent.workspace.path,
		concat("; ", array.slice(sort(ways), 0, 5)),
	])
}
