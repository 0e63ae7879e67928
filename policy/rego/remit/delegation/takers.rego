# A taker is {agent, role, card, spawned}: one way in which an agent works. Its role is sessions, subagent, card or
# new card. It is spawned if it is the giver's own subagent.
package remit.delegation

import data.remit.access
import data.remit.lib

agents[agent.id] := agent if some agent in input.agents

no_card := {"present": false}

taker_of(id, role, card) := {"agent": id, "role": role, "card": card, "spawned": false}

everyone := {taker_of(id, role, no_card) |
	some id, _ in agents
	some role in ["sessions", "subagent", "new card"]
} | {taker_of(card.agent, "card", card) | some card in input.cards; card.agent in object.keys(agents)}

# A target whose agent cannot be told may be any agent's.
named := object.keys(agents) if {
	input.target.agent == ""
} else := {input.target.agent}

# Those who get the call's text or work.
first contains taker_of(id, input.target.route, no_card) if {
	input.target.route in {"sessions", "new card"}
	some id in named
}

first contains taker_of(input.target.agent, "sessions", no_card) if input.target.route == "instructions"

first contains taker_of(id, "card", input.targetCard) if {
	input.target.route == "card"
	some id in named
}

first contains object.union(taker_of(id, "subagent", inherited_card(id)), {"spawned": true}) if {
	input.target.route == "subagent"
	some id in named
}

first contains taker if {
	input.target.route == "any"
	some taker in everyone
	taker.agent in named
	has_session(taker)
}

has_session(taker) if taker.role in {"sessions", "subagent"}

has_session(taker) if taker.card.status == "running"

# A subagent of the same agent works in its parent's folder.
default inherited_card(_) := {"present": false}

inherited_card(id) := input.card if id == input.agent.id

actor_of(taker) := access.spawned_by(access.asked, agents[taker.agent]) if {
	taker.spawned
} else := access.worker_of(agents[taker.agent])

paths_of(taker) := unsteered_paths(taker) | granted_part(agents[taker.agent], {chosen |
	taker.spawned
	input.target.steered
	chosen := access.file_path("cwd", actor_of(taker), chosen_folder)
})

chosen_folder := input.folder if {
	input.folder.path != ""
} else := access.host

unsteered_paths(taker) := flat(access.agent_paths(agents[taker.agent])) if taker.role == "sessions"

unsteered_paths(taker) := granted_part(actor.agent, subagent_paths(actor, taker)) if {
	taker.role == "subagent"
	actor := actor_of(taker)
}

unsteered_paths(taker) := real_paths(actor, taker.card, granted_part(actor.agent, open)) if {
	taker.role == "card"
	actor := actor_of(taker)
	open := card_paths(actor, taker.card)
}

unsteered_paths(taker) := real_paths(actor, new_card, granted_part(actor.agent, open)) if {
	taker.role == "new card"
	actor := actor_of(taker)
	open := access.card_session_paths(actor, new_card) | access.new_card_paths(actor)
}

new_card := {"present": true, "folder": {"path": ""}, "worktree": {"path": ""}, "authority": {"kind": "unrestricted"}}

subagent_paths(actor, taker) := set() if {
	taker.spawned
	not access.lends_files(access.asked)
} else := access.card_session_paths(actor, taker.card) if {
	taker.card.present
} else := access.paths(actor)

# Text on a card outlasts what keeps the card from starting, so such a card counts with the folder that it would have.
card_paths(actor, card) := set() if {
	not access.open_authority(card)
	not lib.within_any([root.path | some root in card.authority.roots], folder_of(actor, card).path)
} else := access.card_session_paths(actor, card) if {
	access.can_start(access.intake(actor), card)
} else := access.card_paths(object.union(card, {"folder": folder_of(actor, card)}))

folder_of(actor, card) := card.folder if {
	card.folder.path != ""
} else := actor.agent.workspace

granted_part(agent, held) := flat(access.within_grants(agent, held))

flat(held) := {access.flattened(path) | some path in held}

# A card's worker is judged, and so has less than its tools would give it.
real_paths(actor, card, held) := {mounted(actor, path) |
	some path in held
	not refused(actor, card, path)
} if {
	card.present
} else := held

refused(_, _, path) if path.delegated

refused(actor, _, path) if {
	path.kind == "code_mode"
	actor.sandboxed
}

refused(_, card, path) if {
	path.kind == "code_mode"
	not access.open_authority(card)
}

mounted(actor, path) := object.union(path, {"writable": false}) if {
	path.kind == "card_folder"
	actor.sandboxed
	actor.agent.sandbox.workspaceAccess != "rw"
} else := path

hubs_of(taker) := {step.hub | some step in steps_of(taker)}

steps_of(taker) := access.agent_steps(agents[taker.agent]) if {
	taker.role == "sessions"
} else := access.tool_steps(actor_of(taker)) if {
	taker.role == "subagent"
} else := access.granted_steps(actor_of(taker))

hubs_heard(taker) := access.agent_hubs(agents[taker.agent]) if taker.role == "sessions"

hubs_heard(taker) := access.worker_hubs(actor_of(taker), true) if taker.role == "subagent"

hubs_heard(taker) := access.new_card_hubs if taker.role == "new card"

hubs_heard(taker) := access.card_hubs({"done": done, "assigned": taker.card.assigned}) if {
	taker.role == "card"
	done := taker.card.status == "done"
}
