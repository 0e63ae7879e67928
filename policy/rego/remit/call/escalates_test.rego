package remit.call_test

import data.remit.call

escalates := {"call.escalates"}

decided(target, change) := answer if {
	facts := object.union_n([sound, {"call": to(target), "related": {"agents": roster}}, change])
	answer := call.decision with input as facts
}

says(target, words) if {
	[reason] := decided(target, chat).reasons
	contains(concat(". ", [reason.message, reason.fix]), words)
}

test_a_target_must_be_cleared_or_answered if {
	codes({"call": to({})}) == escalates
	codes({"call": to({"cleared": true})}) == set()
	codes({"call": to({"answers": true})}) == set()
}

test_no_target_is_judged_while_the_grants_are_in_doubt if {
	codes({"call": to({}), "run": {"grantsProblem": "line 2"}}) == {"grants.invalid"}
}

test_the_refusal_names_the_target if {
	says({}, "card d of agent b reaches more than you. Do not hand it over")
	says({"route": "new card"}, "a new card of agent b reaches")
	says({"kind": "session", "through": "h"}, "agent b can pass work to agent h, which reaches more")
	says({"kind": "session", "route": "harness"}, "an ACP harness")
}

test_doubt_says_how_to_name_the_target if {
	says({"kind": "session", "route": "any", "agent": ""}, "by its whole sessionKey")
	says({"agent": ""}, "which agent would get card d, and some reach more than you. Name the card's agent")
	says({"route": "subagent", "cleared": true, "opensFolder": false}, "absolute path in cwd")
}

test_instructions_take_a_grant_of_the_workspace if {
	instructing := {"kind": "session", "route": "instructions"}
	says(instructing, "the instructions of agent b")
	decided(instructing, {"run": {"listed": true}}).wanted == {{"option": "write", "value": "/ws/b", "keep": false}}
}

test_a_subagents_folder_is_opened if {
	folder := object.remove(opening("/srv/x", {}), ["class", "entry"])
	every opens, refused in {true: set(), false: {"call.outside"}} {
		spawning := to({"route": "subagent", "cleared": true, "opensFolder": opens})
		codes({"call": object.union(spawning, folder)}) == refused
	}
}

test_the_line_is_offered_only_where_it_would_work if {
	listed := {"run": {"bound": true, "listed": true}}
	decided({}, listed).wanted == {{"option": "may-ask", "value": "b", "keep": false}}
	decided({}, {"run": {"bound": true}}).wanted == {{"option": "may-ask", "value": "b", "keep": true}}
	decided({}, {"run": {"listed": true}}).wanted == {{"option": "may-ask", "value": "b", "keep": false}}
	decided({}, {}).wanted == set()
	decided({"route": "harness"}, listed).wanted == {{"option": "host", "value": "", "keep": false}}
	decided({"route": "harness"}, object.union(listed, {"run": {"onKernel": true}})).wanted == set()
	every target in [{"agent": "a"}, {"agent": ""}, {"cleared": true}] {
		decided(target, listed).wanted == set()
	}
}
