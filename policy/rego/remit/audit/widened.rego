# What a difference from a baseline means. Go asks about each, and gives the gains back as input.gains.
package remit.audit

# METADATA
# title: A holder has gained access
# description: >-
#   With `--baseline`, a holder has a path, a write or a route that it did not have in that report, or an agent on the
#   back end `remit` has gained the network.
# custom:
#   id: access-widened
#   code: access.widened
#   severity: error
#   fix: Undo the change. If it is meant, review it and save a new baseline.
findings contains object.union(found, {"setting": gain.setting}) if {
	some gain in input.gains
	found := finding(rego.metadata.rule(), gain.holder.kind, gain.holder.id, gain.path, gain_text(gain))
}

gain_text(gain) := sprintf("the commands of %s have the network, and in the baseline none", [who(gain.holder)]) if {
	gain.what == "network"
} else := sprintf(
	"%s%s can %s %s via %s, and the baseline has no such %s",
	[proviso(gain), who(gain.holder), verb(gain.writable), gained(gain), gain.via, gain.what],
)

proviso(gain) := "with the grants enforced, " if {
	gain.asIfEnforced
} else := ""

gained(gain) := sprintf("%s and %d more paths that were kept from it", [gain.path, gain.also]) if {
	gain.also > 0
} else := extent(gain)

# METADATA
# description: What is new about an entry of today's map, and whether an entry of the baseline's is lost.
# schemas:
#   - input.change: {"type": "object"}
change := {"gain": gain_in(input.change), "loss": is_loss(input.change)}

gain_in(entry) := "" if {
	follows_its_cause(entry)
} else := "route" if {
	entry.routed
	not entry.then.step
} else := "" if {
	suffices(held_then(entry), entry)
} else := "write" if {
	held_then(entry) == "read"
} else := "path"

# A route or an upper bound in the baseline would hide a change to what the holder has by itself.
held_then(entry) := entry.then.firm if {
	not entry.routed
	not entry.upperBound
} else := entry.then.any

suffices("write", _) := true

suffices("read", entry) if not entry.writable

directly(entry, among) if {
	not entry.routed
	entry.kind in among
}

# A card within its agent's reach gains nothing of its own, unless it is unrestricted.
follows_its_cause(entry) if {
	entry.holder == "card"
	not directly(entry, {"unrestricted"})
	suffices(entry.agentNow.any, entry)
}

# When an agent leaves its sandbox, its unrestricted cards go with it.
follows_its_cause(entry) if {
	entry.holder == "card"
	suffices(entry.agentNow.firm, entry)
	not suffices(entry.agentThen.firm, entry)
}

# Any new card stores its agent's workspace. What a worker can do there is compared as its agent's access.
follows_its_cause(entry) if {
	entry.holder == "card"
	directly(entry, {"card_folder", "card_root"})
	in_workspace_of_its_agent(entry)
}

# The routes of a container come of its mounts and of the agents that read them, and both are compared themselves.
follows_its_cause(entry) if {
	entry.holder == "container"
	entry.routed
	entry.then.step
}

follows_its_cause(entry) if {
	entry.holder == "container"
	entry.container != "other"
	follows_the_config(entry)
}

in_workspace_of_its_agent(entry) if entry.inOwnWorkspace

in_workspace_of_its_agent(entry) if {
	not entry.hasAgent
	entry.inWorkspace
}

# One that a changed setting leaves behind keeps its mounts, and has a finding of its own.
follows_the_config(entry) if entry.routed

# A new one has findings if it differs from the config, but those of an old one may have been accepted.
follows_the_config(entry) if not entry.then.present

follows_the_config(entry) if entry.inSandboxes

follows_the_config(entry) if suffices(entry.agentNow.firm, entry)

default is_loss(_) := false

is_loss(entry) if {
	not suffices(entry.now.any, entry)
	not ordinary_loss(entry)
}

# Cards and containers come to an end.
ordinary_loss(entry) if {
	entry.holder in {"card", "container"}
	not entry.now.present
}

# What a card loses with its agent is listed once, for the agent.
ordinary_loss(entry) if {
	entry.holder == "card"
	suffices(entry.agentThen.any, entry)
	not suffices(entry.agentNow.any, entry)
}

ordinary_loss(entry) if {
	entry.holder == "container"
	entry.routed
}

# A root that is another agent's workspace is not listed, and was never of use.
ordinary_loss(entry) if {
	directly(entry, {"card_root"})
	entry.isWorkspace
}
