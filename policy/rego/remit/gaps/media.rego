# A reply attaches a file by naming it. On a channel OpenClaw copies the file before any plugin can refuse the reply.
package remit.gaps

import data.remit.access
import data.remit.lib

anywhere := "can get and send documents and pictures from outside its grants, by a MEDIA: line in a reply"

# METADATA
# title: A bound agent can attach files from anywhere, and needs only its workspace
# description: >-
#   Outside a sandbox, an agent whose tool policy allows `read` can attach pictures, sound, video, archives, PDF and
#   Office files, and files named as text, Markdown, CSV, JSON or YAML, from nearly any folder. No tool is called.
# custom:
#   id: gap-media-curable
#   code: grants.media
#   severity: error
#   setting: tools.fs.workspaceOnly
#   fix: Set the agent's `tools.fs.workspaceOnly` to true. Its grants give no other folder, so it loses none.
found contains closed_by(gap(rego.metadata.rule(), subject.agent, "/", anywhere), cure) if {
	some subject in bound
	attaches_anything(subject.agent)
	needs_only_its_workspace(subject.agent)
	cure := lib.setting(subject.toolsKey, ["fs", "workspaceOnly"], true)
}

# METADATA
# title: A bound agent can attach files from anywhere, and needs other folders
# description: The same, where `tools.fs.workspaceOnly` would also take away folders that the grants leave the agent.
# custom:
#   id: gap-media
#   code: grants.media
#   severity: error
#   setting: sandbox.mode
#   fix: >-
#     Only a sandbox or `tools.fs.workspaceOnly` stops that. On Linux, `remit confine AGENT` gives it a sandbox that has
#     its other folders. In Docker, `sandbox.docker.binds` can give back those in which nothing is hidden.
found contains gap(rego.metadata.rule(), agent, "/", anywhere) if {
	some agent in agents
	attaches_anything(agent)
	not needs_only_its_workspace(agent)
}

# METADATA
# title: A bound agent can attach files from anywhere in one session
# description: In the web chat, a session's permission mode `full` takes the place of `tools.fs.workspaceOnly`.
# custom:
#   id: gap-media-session
#   code: grants.media
#   severity: error
#   fix: Choose another permission mode for that session, or delete the session.
found contains gap(rego.metadata.rule(), agent, "/", sprintf("%s in session %s", [anywhere, stored.key])) if {
	some agent in agents
	agent.workspaceOnly
	may_read(agent)
	some stored in agent.sessions
	access.may_be_on_host(agent, stored)
	not access.kept_to_workspace(agent, stored)
}

# METADATA
# title: A folder from which any reply can attach holds what a bound agent may not read
# description: >-
#   Outside a sandbox, and whatever its tool policy, an agent can attach any file of its workspace and of OpenClaw's
#   folders for media. Those include `workspace` in the state directory, where the first agent works unless it is moved.
# custom:
#   id: gap-media-root
#   code: grants.media
#   severity: error
#   setting: sandbox.mode
#   fix: >-
#     Move that folder, and if it is another agent's, change that agent's `workspace` too. Or give this agent a sandbox,
#     as `remit confine AGENT` does.
found contains gap(rego.metadata.rule(), agent, path, text) if {
	some agent in agents
	on_host(agent)
	not beyond_cure(agent)
	some path in attachable(agent)
	not access.gives(agent, path, false)
	text := sprintf("can get and send the files of %s, by a MEDIA: line in a reply", [path])
}

# METADATA
# title: A confined agent's workspace holds what it may not read
# description: >-
#   In a sandbox a reply can attach only files of the workspace. OpenClaw reads those on the host, where the kernel
#   hides nothing.
# custom:
#   id: gap-media-workspace
#   code: grants.media
#   severity: error
#   setting: workspace
#   fix: Move that path out of the agent's workspace, or give the agent another workspace.
found contains gap(rego.metadata.rule(), agent, path, text) if {
	some agent in agents
	not on_host(agent)
	access.on_kernel(agent.sandbox)
	agent.sandbox.workspaceAccess != "none"
	some path in (secrets & access.hidden_in(agent.workspace.path))
	not access.gives(agent, path, false)
	text := sprintf("can get and send the files of %s, by a MEDIA: line in a reply", [path])
}

attachable(agent) := union({
	{folder.path | some folder in folders_in_roots; folder.agent != agent.id},
	secrets_in_roots,
	secrets & access.hidden_in(agent.workspace.path),
})

folders_in_roots contains folder if {
	some folder in array.concat(input.gateway.workspaces, input.copies)
	lib.within_any(input.replyRoots, folder.path)
}

secrets_in_roots contains path if {
	some path in secrets
	lib.within_any(input.replyRoots, path)
}

secrets := union({
	access.never,
	{path | some path, item in access.protected_at; item.kind == "credentials"},
	{input.gateway.grants.stateDir},
})

attaches_anything(agent) if {
	on_host(agent)
	not agent.workspaceOnly
	may_read(agent)
}

beyond_cure(agent) if {
	attaches_anything(agent)
	not needs_only_its_workspace(agent)
}

# OpenClaw asks only these layers, whichever model answers and whatever the kind of session.
may_read(agent) if access.available(
	[layer | some layer in agent.tools.layers; layer.name in {"profile", "global", "agent"}],
	access.by_name("read"),
)

needs_only_its_workspace(agent) if {
	agent.grants.listed
	every given in access.own_paths(agent) {
		stays_usable(agent, given)
	}
}

stays_usable(agent, given) if lib.within(agent.workspace.path, given.place.path)

stays_usable(_, given) if given.kind == "media"
