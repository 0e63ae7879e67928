package remit.audit

import data.remit.lib

about_container(rule, container, text) := object.union(found, {"fix": fix}) if {
	found := finding(rule, "container", container.id, "", sprintf("container %s %s", [container.name, text]))
	fix := lib.with_commands(replace(rule.custom.fix, "`docker ", sprintf("`%s ", [engine_command(container)])))
}

engine_command(container) := "podman" if {
	container.podman
} else := "docker"

# The settings in which some containers differ from today's config, where those can be told.
changed_settings(ids) := sprintf(" (%s)", [lib.listed(sort(names))]) if {
	names := {setting.name |
		some container in input.containers
		container.id in ids
		some setting in container.settings
		setting.live != setting.expected
	}
	count(names) > 0
} else := ""

sharers(container) := sprintf(" by %s", [lib.listed(container.sharedBy)]) if {
	count(container.sharedBy) > 0
} else := ""

# Each of OpenClaw's containers gets the first of these that fits.
standing(container) := "foreign" if {
	container.kind in {"other", "gateway"}
} else := "shared" if {
	container.serves in {"shared", "agent"}
} else := "shared" if {
	container.session != ""
	not container.expectedSession in {"", container.session}
} else := "orphan" if {
	orphan(container)
} else := "unknown" if {
	not container.compared
} else := "stale" if {
	outdated(container)
} else := "current"

orphan(container) if {
	container.serves == "none"
	container.card == ""
}

orphan(container) if {
	input.config.boardProblem == ""
	container.serves == "worker"
	container.card == ""
}

orphan(container) if {
	config_loads
	container.serves == "session"
	not agents[container.agent]
}

outdated(container) if container.expectedSession == ""

outdated(container) if not container.expectedHash in {"", container.hash}

# Such a container either is as configured, which its agent's findings cover, or has drifted.
attested(container) if {
	container.compared
	not outdated(container)
}

# The containers that have to be judged by what they are. One that is not OpenClaw's counts while it runs.
unexplained contains container if {
	some container in input.containers
	container.kind in {"sandbox", "browser"}
	not attested(container)
}

unexplained contains container if {
	some container in input.containers
	container.kind == "other"
	container.running
}

# METADATA
# title: A container serves several sessions
# description: >-
#   A container of scope `agent` or `shared`, or one with a worker's name and another session's label, hands one
#   session's files and processes to the next.
# custom:
#   id: container-shared
#   code: container.shared
#   severity: warning
#   fix: Set the agent's `sandbox.scope` to `session`, then remove the container with `docker rm -f`.
findings contains about_container(rego.metadata.rule(), container, text) if {
	some container in input.containers
	standing(container) == "shared"
	text := sprintf("is shared%s (label %q), so one session could tamper with the next", [
		sharers(container),
		container.session,
	])
}

# METADATA
# title: A worker's container has no card
# description: >-
#   The container's card is archived or gone, its agent is not in the config, or it names no session. It may
#   belong to another installation on the same engine.
# custom:
#   id: container-orphaned
#   code: container.orphan
#   severity: warning
#   fix: Remove the container with `docker rm -f`, unless another installation uses it.
findings contains about_container(rego.metadata.rule(), container, text) if {
	some container in input.containers
	standing(container) == "orphan"
	text := "belongs to no card or agent here, and whatever runs in it keeps its mounts"
}

# METADATA
# title: A container serves a session that is no card's
# description: A sandbox of a chat or a scheduled session belongs to no card, and the gate never sees it.
# custom:
#   id: container-without-card
#   code: container.no_card
#   severity: info
#   fix: Nothing, if you expect the session. Otherwise remove the container with `docker rm -f`.
findings contains about_container(rego.metadata.rule(), container, text) if {
	some container in input.containers
	container.serves == "session"
	standing(container) == "current"
	text := sprintf("serves session %q, which is no card's and runs without the gate", [container.session])
}

# METADATA
# title: A container has old settings
# description: >-
#   The container's name or hash is not that of today's config. While it is in use, OpenClaw leaves it in place.
#   Several of one agent are one finding, about the agent.
# custom:
#   id: container-stale
#   code: container.stale
#   severity: warning
#   fix: Remove each such container with `docker rm -f`. OpenClaw makes a new one when it needs one.
findings contains about_container(rego.metadata.rule(), container, text) if {
	some container in input.containers
	standing(container) == "stale"
	changed := changed_settings({container.id})
	text := sprintf("was made with other settings%s, and could keep access that the config no longer gives", [changed])
}

# METADATA
# title: A container is not as configured
# description: >-
#   OpenClaw reuses a container on the word of its hash label, whatever its real mounts, image, user,
#   privileges, network and limits are.
# custom:
#   id: container-drifted
#   code: container.drift
#   severity: error
#   fix: Find out who made the container, then remove it with `docker rm -f`.
findings contains covering(about_container(rego.metadata.rule(), container, text), split(differences, "; ")) if {
	some container in input.containers
	attested(container)
	differences := lib.drift(container.settings)
	text := sprintf("would be reused although it is not as configured: %s", [differences])
}

# METADATA
# title: Another container can write a workspace
# description: >-
#   A running container of another agent, or of none, can change what a worker reads and runs. The Gateway's own
#   container does not count.
# custom:
#   id: container-writes-workspace
#   code: container.neighbor
#   severity: warning
#   fix: Stop that container or make its mount read-only, unless you mean the folder to be shared.
findings contains covering(found, others) if {
	some container in unexplained
	container.running
	container.serves != "shared"
	some mount in container.mounts
	mount.writable
	not sensitive(mount.source)
	others := {id |
		some id in array.concat(mount.source.inWorkspaceOf, mount.source.aboveWorkspaceOf)
		id != container.agent
	}
	count(others) > 0
	message := sprintf("container %s could change the files of agent %s through %s", [
		container.name,
		lib.listed(sort(others)),
		mount.source.path,
	])
	found := finding(rego.metadata.rule(), "container", container.id, mount.source.path, message)
}
