package remit.call

import data.remit.lib

# METADATA
# title: Text and work go to nobody who reaches more
# description: >-
#   A message, a subagent's task, a schedule and what is written on a card all become part of another's prompt. So does
#   a finished card, for its children and the other cards of its agent, and moving a card can start it. The call is
#   refused if the other, or anyone to whom it could pass the work, reaches a path that the caller does not, unless the
#   caller's `mayAsk` names that agent. A session may always answer its parent, and the session whose message began its
#   turn. One with no card may write to its own agent's sessions. A target that cannot be told counts as every agent.
#   The instructions in another agent's workspace count too, unless the caller has been given that folder.
# custom:
#   id: call-does-not-escalate
#   code: call.escalates
#   step: 3
#   fix: Leave that card or session alone. If your work needs it, block your card and say why.
deny contains object.union(lib.reason(rego.metadata.rule(), escalation(target)), advice_on(target)) if {
	some target in escalating
}

escalating contains target if {
	some target in judged_targets
	not target.answers
	not target.cleared
}

escalating contains target if {
	some target in judged_targets
	unknown_folder(target)
}

# While the config or the grants cannot be read, nobody knows what either side reaches.
judged_targets contains target if {
	not "config.invalid" in input.verdict.codes
	input.run.grantsProblem == ""
	some target in input.call.targets
}

unknown_folder(target) if {
	target.route == "subagent"
	not target.opensFolder
	input.call.files == []
}

# A subagent's folder is a path that the call opens.
outside_files contains file if {
	some target in judged_targets
	target.route == "subagent"
	not target.opensFolder
	some file in input.call.files
}

escalation(target) := "remit cannot tell in which folder that subagent would work" if {
	unknown_folder(target)
} else := "an ACP harness runs on the host, and so reaches more than you" if {
	target.route == "harness"
} else := sprintf("that would write the instructions of agent %s, which reaches more than you", [target.agent]) if {
	target.route == "instructions"
} else := sprintf("remit cannot tell which agent would get %s, and some reach more than you", [handed(target)]) if {
	target.agent == ""
} else := sprintf("%s can pass work to agent %s, which reaches more than you", [taker(target), target.through]) if {
	target.through != ""
} else := sprintf("%s reaches more than you", [taker(target)])

handed(target) := "that message" if {
	target.kind == "session"
} else := "a new card" if {
	target.route == "new card"
} else := sprintf("card %s", [target.id])

taker(target) := sprintf("agent %s", [target.agent]) if {
	target.kind == "session"
} else := sprintf("%s of agent %s", [handed(target), target.agent])

advice_on(target) := {"fix": "Leave the project out, and give the folder as an absolute path in cwd."} if {
	unknown_folder(target)
} else := {"fix": "Name the session by its whole sessionKey, such as agent:AGENT:main. sessions_list shows it."} if {
	target.route == "any"
	target.agent == ""
} else := {"fix": "Name the card's agent in agentId, or have your operator assign it."} if {
	target.kind == "card"
	target.agent == ""
} else := {"fix": "Do not hand it over. If your work needs it, tell your operator."} if {
	without_card
} else := {}

# An entry would bind an agent that has none and is not bound, and so take more from it than it gave.
wanted contains {"option": "may-ask", "value": target.agent, "keep": input.run.listed == false} if {
	takes_grants
	some target in escalating
	not target.cleared
	not target.route in {"harness", "instructions"}
	target.agent != input.run.agent
	agents[target.agent].listed
}

wanted contains {"option": "write", "value": agents[target.agent].workspace, "keep": input.run.listed == false} if {
	some target in escalating
	target.route == "instructions"
}

takes_grants if input.run.bound

takes_grants if input.run.listed
