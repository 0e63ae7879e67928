package remit.call_test

import data.remit.call
import data.remit.verdict

restricted(roots) := {"kind": "restricted", "roots": roots, "writable": true}

open := {"kind": "unrestricted", "roots": [], "writable": true}

card := {
	"id": "c", "title": "", "board": "", "labels": [], "state": "running", "agent": "a", "claimedAt": 5,
	"workspace": "dir /ws/a", "authority": restricted(["/ws/a"]),
}

sound := {
	"version": 1, "card": card, "began": card, "verdict": {"allow": true, "codes": []},
	"call": {"tool": "exec", "kind": "", "class": "shell", "card": "", "command": "ls", "paths": [], "targets": []},
	"run": {
		"agent": "a", "caller": "operator.write", "folder": "/ws/a", "authority": restricted(["/ws/a"]),
		"sandboxed": true, "confined": true, "gitFiles": ["/ws/a/.husky"],
		"codeIsolated": false, "moves": [], "closing": false,
	},
}

codes(change) := {reason.code | some reason in answer.reasons} if {
	answer := call.decision with input as object.union(sound, change)
	empty := count(answer.reasons) == 0
	answer.allow == empty
}

to(change) := {"targets": [object.union(
	{"kind": "card", "id": "d", "agent": "b", "sandboxed": false, "steered": false, "authority": open},
	change,
)]}

test_sound if codes({}) == set()

test_a_missing_fact_refuses if {
	answer := call.decision with input as object.remove(sound, ["card"])
	[answer.allow, answer.reasons[0].code] == [false, "input.invalid"]
}

test_verdict if codes({"verdict": {"allow": false, "codes": ["sandbox.drift"]}}) == {"sandbox.drift"}

test_restricted_run_passes_nothing_up if {
	codes({"call": to({"sandboxed": true})}) == {"call.escalates"}
	codes({"call": to({"authority": restricted(["/ws"])})}) == {"call.escalates"}
	codes({"call": to({"authority": restricted(["/ws/a/x"])})}) == set()
}

test_unrestricted_run_in_a_sandbox_passes_nothing_out if {
	codes({"run": {"authority": open}, "call": to({})}) == {"call.escalates"}
	codes({"run": {"authority": open}, "call": to({"agent": "a", "steered": true})}) == {"call.escalates"}
	codes({"run": {"authority": open}, "call": to({"sandboxed": true})}) == set()
	codes({"run": {"authority": open, "confined": false}, "call": to({})}) == set()
}

test_the_operator_adds_refusals if {
	added := verdict.added_to_call with data.custom.call as {"quiet": {"deny": {"no"}}}
	[[reason.code, reason.message] | some reason in added] == [["custom.quiet", "no"]]
}

test_what_needs_more_than_the_folder if {
	not call.beyond with input as sound
	call.beyond with input as object.union(sound, {"run": {"sandboxed": false}})
	call.beyond with input as object.union(sound, {"call": {"class": "read", "paths": ["/etc/hosts"]}})
}

test_no_refusal_points_to_another_way if {
	added := verdict.added_to_call with data.custom.call as {"quiet": {"deny": {"no"}}}
	answer := call.decision with input as object.union(sound, {"call": to({})})
	every reason in array.concat(added, answer.reasons) {
		contains(reason.fix, "block your card")
		not regex.match(`another way|instead|on your own card`, reason.fix)
	}
}

test_every_tool_that_writes if {
	every tool in ["multi_edit", "notebook_edit", "nodes", "file_write"] {
		codes({"call": {"tool": tool, "class": "", "paths": ["/ws/a/.git/config"]}}) == {"call.protected"}
		codes({"call": {"tool": tool, "class": "", "paths": ["/ws/a/notes"]}}) == set()
	}
}
