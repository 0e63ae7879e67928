# One cause is one finding. Those that share a cause become its parts, each of which can be accepted by itself.
package remit.audit

import data.remit.lib

# METADATA
# description: The findings of a report.
summary := {found | some found in findings; not cause_of(found)} | {summed(cause, sort(parts)) |
	some cause, parts in by_cause
}

by_cause[cause] contains found if {
	some found in findings
	cause := cause_of(found)
}

cause_of(found) := step_cause(found.edge) if found.code == "access.escalation"

cause_of(found) := {"kind": "old settings", "agent": owner} if {
	found.code in {"container.stale", "sandbox.network", "sandbox.writable_root", "sandbox.capabilities"}
	found.subject.kind == "container"
	owner := stale_owners[found.subject.id]
	count(stale_containers[owner]) > 1
}

step_cause(edge) := {"kind": "peer messages"} if {
	edge.step.kind == "send"
	count(senders) >= crowd
} else := {"kind": "steps", "from": edge.from, "setting": edge.step.setting}

senders := {edge.from | some edge in input.escalations; edge.step.kind == "send"}

# With this many senders, changing the one setting is less work than changing each agent.
crowd := 4

stale_containers[container.agent] contains container.id if {
	some container in input.containers
	standing(container) == "stale"
	agents[container.agent]
}

stale_owners := {id: owner | some owner, ids in stale_containers; some id in ids}

summed(_, [only]) := only

summed(cause, parts) := whole(parts[0], parts, {"message": message, "fix": joint_cut(edges)}) if {
	count(parts) > 1
	cause.kind == "steps"
	edges := [part.edge | some part in parts]
	message := escalation_text(gravest(edges), {edge.step.by | some edge in edges})
}

summed(cause, parts) := whole(parts[0], parts, {
	"subject": {"kind": "config", "id": input.config.path},
	"setting": "tools.agentToAgent",
	"message": sprintf("%d agents could get more access by messaging another agent", [count(senders)]),
	"fix": "Set `tools.agentToAgent.enabled` to false, or let `tools.agentToAgent.allow` name only equals.",
}) if {
	cause.kind == "peer messages"
}

summed(cause, parts) := whole(stale[0], parts, {
	"subject": {"kind": "agent", "id": cause.agent},
	"setting": "sandbox",
	"message": sprintf("the sandbox settings of agent %s have changed%s, and %d containers still have the old ones", [
		cause.agent,
		changed_settings(stale_containers[cause.agent]),
		count(stale),
	]),
}) if {
	cause.kind == "old settings"
	stale := [part | some part in parts; part.code == "container.stale"]
}

whole(first, parts, own) := object.union_n([first, {"path": shared_path(parts), "facts": [], "parts": parts}, own])

shared_path(parts) := parts[0].path if {
	count({part.path | some part in parts}) == 1
} else := ""

# The step that stands for the others: one that writes, and to the shortest path.
gravest(edges) := shortest([edge | some edge in edges; edge.writable]) if {
	some edge in edges
	edge.writable
} else := shortest(edges)

shortest(edges) := edge if [_, edge] := min([[count(one.path), one] | some one in edges])

joint_cut(edges) := sprintf("Add %s to `tools.deny` of agent %s.", [lib.listed(tools), edges[0].from.id]) if {
	edges[0].step.setting == "tools"
	tools := sort({edge.step.by | some edge in edges})
} else := concat(" ", sort({cut(edge) | some edge in edges}))
