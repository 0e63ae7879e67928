package remit.call

import data.remit.access

# METADATA
# description: The cards and sessions to which a call would give text or work. The answer becomes input.call.targets.
# entrypoint: true
targets := sort(session_targets | {card_target(card) | some card in reached_cards})

related := input.related

agents[agent.id] := agent if some agent in related.agents

unrestricted := {"kind": "unrestricted", "roots": [], "writable": true}

no_authority := {"kind": "none", "roots": [], "writable": false}

# A message may go to any session of its agent, the main one too.
session_targets contains session_target(id, sandboxed, false) if {
	input.call.class == "send"
	id := first_set(related.sessionAgent, related.agent)
	sandboxed := all_sandboxed(id)
}

session_targets contains session_target(id, sandboxed, related.choosesFolder) if {
	input.call.class == "spawn"
	related.runtime != "acp"
	id := first_set(related.agent, input.run.agent)
	sandboxed := workers_sandboxed(id)
}

# An ACP harness runs on the host.
session_targets contains session_target(first_set(related.agent, input.run.agent), false, true) if {
	input.call.class == "spawn"
	related.runtime == "acp"
}

session_target(id, sandboxed, steered) := {
	"kind": "session", "id": sprintf("of agent %s", [id]), "agent": id,
	"sandboxed": sandboxed, "steered": steered, "authority": session_authority(agents[id], sandboxed),
} if {
	id in object.keys(agents)
} else := {
	"kind": "session", "id": "of an unknown agent", "agent": "",
	"sandboxed": false, "steered": steered, "authority": unrestricted,
}

session_authority(agent, true) := {"kind": "restricted", "roots": [agent.workspace], "writable": writable} if {
	writable := agent.workspaceAccess == "rw"
}

session_authority(_, false) := unrestricted

default all_sandboxed(_) := false

all_sandboxed(id) if access.sandboxes_main(agents[id])

default workers_sandboxed(_) := false

workers_sandboxed(id) if access.sandboxes_workers(agents[id])

card_target(card) := {
	"kind": "card", "id": card.id, "agent": id,
	"sandboxed": workers_sandboxed(id), "steered": false, "authority": enforced(card.authority),
} if {
	id := first_set(card.agent, related.unassignedAgent)
}

enforced(authority) := authority if {
	related.workspaceAuthority
} else := no_authority

writes_on_cards if input.call.class in {"card", "move", "work", "reassign"}

# The cards that the call changes, each with the agent that it would then have.
changed_cards contains object.union(card, {"agent": first_set(related.agent, card.agent)}) if {
	writes_on_cards
	some card in related.cards
	card.relation == "named"
	leaves_the_run(card)
}

leaves_the_run(card) if card.id != input.began.id

leaves_the_run(_) if input.call.class == "reassign"

reached_cards contains card if some card in changed_cards

# A new card gets its maker's authority, where the release stores any.
reached_cards contains {"id": "(new)", "agent": id, "authority": no_authority} if {
	input.call.class == "work"
	not related.workspaceAuthority
	some id in new_card_agents
}

# A card that a split links would wait for its parent, and quote it.
reached_cards contains card if {
	input.call.class == "work"
	some card in related.cards
	card.relation == "linked"
}

# A card's prompt quotes its parents.
reached_cards contains card if {
	writes_on_cards
	input.call.card != input.began.id
	some card in related.cards
	card.relation == "child"
}

# It quotes the finished cards of its agent too.
reached_cards contains card if {
	some card in related.cards
	card.relation == "same_agent"
	card.agent in (quoting_agents - {"", input.run.agent})
}

new_card_agents := related.childAgents if {
	related.childAgents != []
} else := [related.agent]

quoting_agents contains related.agent if finishes

quoting_agents contains card.agent if {
	some card in changed_cards
	ends_up_done(card)
}

ends_up_done(card) if card.status == "done"

ends_up_done(_) if finishes

finishes if {
	writes_on_cards
	related.status == "done"
}

finishes if input.call.entry.finishes

first_set(first, second) := first if {
	first != ""
} else := second
