# METADATA
# title: Delegation
# description: >-
#   Whether the text or work that a session hands over could be used to reach more than that session does. The input
#   is that of the model of access for the giver, with one target of its call and the facts of those behind it.
package remit.delegation

import data.remit.access

# METADATA
# description: The answer on one target. If it is incomplete, ask again with every agent and card.
# entrypoint: true
answer := {"cleared": cleared, "complete": complete, "through": through, "opensFolder": opens_folder}

default cleared := false

cleared if has_everything

cleared if {
	complete
	input.target.route != "harness" # it runs on the host, where no grant holds it
	count(first) > 0
	count(wider_first) == 0
	count(wider_behind) == 0
}

has_everything if access.reaches_no_more({access.flattened(access.whole_host("no_sandbox"))}, firm(given))

default complete := false

complete if input.everyone

complete if has_everything

complete if count(wider_first) > 0

complete if {
	input.target.agent != ""
	input.target.route != "any"
	every taker in first - excused(first) {
		hubs_of(taker) == set()
	}
}

# The agent that reaches more, if the target itself only has a way to it.
default through := ""

through := min({taker.agent | some taker in wider_behind}) if {
	not cleared
	count(wider_first) == 0
}

given := real_paths(access.asked, input.card, {path | some path in input.held})

firm(paths) := {path | some path in paths; not path.upperBound}

# An upper bound is no proof that the giver has a path, so it matches only another upper bound.
no_wider(taker) if {
	taken := paths_of(taker)
	access.reaches_no_more(firm(taken), firm(given))
	access.reaches_no_more(taken - firm(taken), given)
}

wider(takers) := {taker | some taker in (takers - excused(takers)); not no_wider(taker)}

excused(takers) := {taker | some taker in takers; may_ask(taker)}

may_ask(taker) if {
	input.target.route != "instructions"
	taker.agent in input.agent.grants.mayAsk
}

# A card narrows its worker, which the agent's other sessions must not undo.
may_ask(taker) if {
	not input.card.present
	taker.agent == input.agent.id
	taker.role in {"sessions", "subagent"}
}

wider_first := wider(first)

wider_behind := wider(behind - first)

# All to whom the first takers could pass the work. What one could do by writing a file, the giver could do itself.
behind contains taker if {
	some taker in everyone
	key_of(taker) in reached
}

reached := graph.reachable(edges, {key_of(taker) | some taker in first})

edges := object.union(
	{key_of(taker): onward_hubs(taker) | some taker in (everyone | first)},
	{hub: {key_of(taker) | some taker in takers} | some hub, takers in hearers},
)

key_of(taker) := json.marshal(taker)

onward_hubs(taker) := set() if {
	may_ask(taker)
} else := hubs_of(taker)

hearers[hub] contains taker if {
	some taker in everyone
	some hub in access.heard_by(taker.agent, hubs_heard(taker))
}

# OpenClaw puts the instructions in a subagent's folder into its prompt, so one of the two must have that folder.
default opens_folder := false

opens_folder if not input.target.steered

opens_folder if has_everything

opens_folder if {
	input.folder.path != ""
	some paths in ({given} | {unsteered_paths(taker) | some taker in first})
	access.reaches_no_more({access.flattened(access.held_path("cwd", input.folder, false))}, firm(paths))
}
