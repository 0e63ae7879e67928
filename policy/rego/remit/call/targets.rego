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

session_targets contains object.union(session_target(session.agent, route_to(session)), {"answers": answers}) if {
	input.call.class == "send"
	some session in related.sessions
	session.kind != "card" # that is among the related cards
	answers := session.relation in {"parent", "sender"}
}

# With no key, a label may be that of any session, and an agent's id alone means its main one.
session_targets contains session_target(related.agent, route_without_key) if {
	input.call.class == "send"
	related.sessions == []
}

session_targets contains object.union(target, {"steered": related.choosesFolder}) if {
	input.call.class == "spawn"
	related.runtime != "acp"
	target := session_target(first_set(related.agent, input.run.agent), "subagent")
}

session_targets contains session_target(first_set(related.agent, input.run.agent), "harness") if {
	input.call.class == "spawn"
	related.runtime == "acp"
}

# A job runs with no card, for its maker's agent unless it names another.
session_targets contains session_target(id, "sessions") if {
	input.call.class == "schedule"
	not related.action in {"status", "list", "get", "runs", "remove", "next_check"}
	some id in array.concat([input.run.agent], related.namedAgents)
	id != ""
}

session_targets contains session_target(workspace.agent, "instructions") if some workspace in instructed_workspaces

# Having all of the host is no grant to instruct another agent. Having that agent's folder is one.
instructed_workspaces contains workspace if {
	input.run.bound
	some file in input.call.files
	file.written
	some workspace in file.workspaces
	access.instructs(workspace.path, file.path)
	access.may_open(input.held, true, file)
	not access.holds([given | some given in input.held; chosen_by_operator(given)], file.path, true)
}

chosen_by_operator(given) if {
	given.path != "/"
	given.kind != "session_override"
}

route_to(session) := "harness" if {
	session.kind == "harness"
} else := "subagent" if {
	session.relation == "child"
} else := "sessions" if {
	session.kind == "chat"
} else := "any"

default route_without_key := "any"

route_without_key := "sessions" if {
	related.agent != ""
	not related.byLabel
}

# The keys that the rules on delegation fill in afterwards.
unjudged := {"answers": false, "cleared": false, "through": "", "opensFolder": false}

session_target(id, route) := object.union_n([unjudged, {"kind": "session", "route": route}, session_of(id, route)])

session_of(id, route) := {
	"id": sprintf("of agent %s", [id]), "agent": id,
	"sandboxed": sandboxed, "steered": route == "harness", "authority": session_authority(agent, sandboxed),
} if {
	agent := agents[id]
	sandboxed := in_sandbox(id, route)
} else := {"id": "of an unknown agent", "agent": "", "sandboxed": false, "steered": false, "authority": unrestricted}

session_authority(agent, true) := {"kind": "restricted", "roots": [agent.workspace], "writable": writable} if {
	writable := agent.workspaceAccess == "rw"
}

session_authority(_, false) := unrestricted

default in_sandbox(_, _) := false

# A message may go to any session of its agent, the main one too.
in_sandbox(id, route) if {
	route in {"sessions", "instructions", "any"}
	access.sandboxes_main(agents[id])
}

in_sandbox(id, route) if {
	route in {"subagent", "card", "new card"}
	access.sandboxes_workers(agents[id])
}

card_target(card) := object.union(unjudged, {
	"kind": "card", "id": card.id, "agent": id, "route": route, "answers": answers_worker(card),
	"sandboxed": in_sandbox(id, route), "steered": false, "authority": enforced(card.authority),
}) if {
	id := first_set(card.agent, related.unassignedAgent)
	route := route_to_card(card)
}

route_to_card(card) := "new card" if {
	card.relation == "new"
} else := "card"

default answers_worker(_) := false

answers_worker(card) if {
	card.relation == "session"
	some session in related.sessions
	session.relation in {"parent", "sender"}
}

enforced(authority) := authority if {
	related.workspaceAuthority
} else := no_authority

writes_on_cards if input.call.class in {"card", "move", "work", "reassign"}

# The note of a heartbeat and the reason for a block become comments.
writes_on_cards if input.call.entry.reports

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

reached_cards contains {"relation": "new", "id": "(new)", "agent": id, "authority": unrestricted} if {
	input.call.class == "work"
	makes_open_cards
	some id in new_card_agents
}

reached_cards contains card if {
	some card in related.cards
	card.relation == "session"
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

# A new card gets its maker's authority, where the release stores any. A restricted one goes no further than its maker.
makes_open_cards if not input.run.confined

makes_open_cards if not related.workspaceAuthority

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
