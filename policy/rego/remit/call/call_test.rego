package remit.call_test

import data.remit.call
import data.remit.verdict

restricted(roots) := {"kind": "restricted", "roots": roots, "writable": true}

open := {"kind": "unrestricted", "roots": [], "writable": true}

card := {
	"id": "c", "title": "", "board": "", "labels": [], "state": "running", "agent": "a", "claimedAt": 5,
	"workspace": "dir /ws/a", "authority": restricted(["/ws/a"]),
}

entry := {
	"name": "exec", "class": "shell", "plugin": "", "runtime": "", "absent": false, "optional": false,
	"restsOn": "", "roots": "host", "paths": [], "targets": [], "options": [], "exits": [],
	"reports": false, "moves": false,
	"status": "", "closes": false, "finishes": false, "reopens": false, "unsaid": "",
}

held_path(path, writable) := {
	"kind": "", "path": path, "stored": "", "writable": writable, "via": "", "setting": "",
	"upperBound": false, "delegated": false, "except": [],
}

sound := {
	"version": 1, "card": card, "began": card, "verdict": {"allow": true, "codes": []},
	"held": [held_path("/ws/a", true), held_path("/docs", false)],
	"call": {
		"tool": "exec", "kind": "", "class": "shell", "entry": entry, "card": "", "command": "ls",
		"paths": [], "files": [], "targets": [], "options": [],
	},
	"run": {
		"agent": "a", "caller": "operator.write", "folder": "/ws/a", "authority": restricted(["/ws/a"]),
		"sandboxed": true, "confined": true, "gitFiles": ["/ws/a/.husky"],
		"bound": false, "listed": false, "grantsProblem": "",
		"unbounded": {"exits": [], "remoteTools": [], "hostTools": []},
		"codeIsolated": false, "moves": [], "closing": false,
	},
	"related": {
		"agent": "", "sessionAgent": "", "choosesFolder": false, "runtime": "", "status": "", "childAgents": [],
		"namedAgents": [], "sessions": [], "byLabel": false, "action": "",
		"cards": [], "agents": [], "unassignedAgent": "", "workspaceAuthority": true,
	},
}

# A file tool's call on one path.
opening(path, change) := {"class": "read", "entry": {"roots": "files"}, "paths": [path], "files": [object.union(
	{
		"path": path, "written": false, "opened": true, "inSkill": false, "inInstalledSkill": false, "attached": false,
		"folder": regex.replace(path, `/[^/]*$`, ""), "protected": [], "never": [], "workspaces": [], "system": false,
		"manual": "",
	},
	change,
)]}

codes(change) := {reason.code | some reason in answer.reasons} if {
	answer := call.decision with input as object.union(sound, change)
	empty := count(answer.reasons) == 0
	answer.allow == empty
}

to(change) := {"targets": [object.union(
	{
		"kind": "card", "id": "d", "agent": "b", "sandboxed": false, "steered": false, "authority": open,
		"route": "card", "answers": false, "cleared": false, "through": "", "opensFolder": true,
	},
	change,
)]}

test_sound if codes({}) == set()

test_a_missing_fact_refuses if {
	answer := call.decision with input as object.remove(sound, ["card"])
	not answer.allow
	answer.reasons[0].code == "input.invalid"
}

test_verdict if codes({"verdict": {"allow": false, "codes": ["sandbox.drift"]}}) == {"sandbox.drift"}

test_the_operator_adds_refusals if {
	added := verdict.added_to_call with input as sound with data.custom.call as {"quiet": {"deny": {"no"}}}
	[[reason.code, reason.message] | some reason in added] == [["custom.quiet", "no"]]
}

test_what_needs_more_than_the_folder if {
	not call.beyond with input as sound
	call.beyond with input as object.union(sound, {"run": {"sandboxed": false}})
	call.beyond with input as object.union(sound, {"call": opening("/etc/hosts", {})})
	not call.beyond with input as object.union(sound, {"call": opening("/ws/a/notes", {})})
	not call.beyond with input as object.union(sound, {"call": opening("/tmp/x", {"opened": false})})
}

test_no_refusal_points_to_another_way if {
	added := verdict.added_to_call with input as sound with data.custom.call as {"quiet": {"deny": {"no"}}}
	answer := call.decision with input as object.union(sound, {"call": to({})})
	every reason in array.concat(added, answer.reasons) {
		contains(reason.fix, "block your card")
		not regex.match(`another way|instead|on your own card`, reason.fix)
	}
}

no_card := object.union(card, {"id": "", "state": "none", "claimedAt": 0})

chat := {
	"card": no_card, "began": no_card, "verdict": {"allow": false},
	"run": {"authority": {"kind": "none", "roots": [], "writable": false}},
}

test_a_session_without_a_card_needs_no_claim_or_verdict if {
	codes(chat) == set()
	codes(object.union(chat, {"call": opening("/etc/hosts", {})})) == {"call.outside"}
	codes(object.union(chat, {"call": to({})})) == {"call.escalates"}
}

test_it_has_no_card_to_report_on if {
	codes(object.union(chat, {"call": object.union(to({}), {"entry": {"reports": true}})})) == {"call.escalates"}
}

test_a_card_cannot_pass_for_none if {
	named := {"state": "none", "claimedAt": 0}
	codes({"card": named, "began": named}) == {"run.revoked"}
}

test_the_operators_rules_see_only_a_cards_worker if {
	facts := object.union(sound, chat)
	verdict.added_to_call == [] with input as facts with data.custom.call as {"quiet": {"deny": {"no"}}}
}

test_a_rule_can_opt_in_to_every_session if {
	rules := {"quiet": {"deny": {"no"}}, "loud": {"deny": {"no"}, "every_session": true}}
	added := verdict.added_to_call with input as object.union(sound, chat) with data.custom.call as rules
	[reason.code | some reason in added] == ["custom.loud"]
	not contains(added[0].fix, "card")
}
