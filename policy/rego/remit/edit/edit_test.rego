package remit.edit_test

import data.remit.access
import data.remit.edit

stored(roots, writable) := {"kind": "restricted", "roots": roots, "writable": writable}

none := {"kind": "none", "roots": [], "writable": false}

unrestricted := {"kind": "unrestricted", "roots": [], "writable": true}

sound := {
	"caller": {"kind": "operator.write", "agent": "", "workspaces": ["/ws/a", "/ws/b"], "workspaceOnly": false},
	"configProblem": "",
	"operatorsWiden": false,
	"stored": stored(["/ws/a"], true),
	"folders": [],
}

by_admin := {"caller": {"kind": "operator.admin"}}

by_agent_b := {"caller": {
	"kind": "agent", "agent": "b", "workspaces": ["/ws/b"],
	"sandboxMode": "all", "workspaceAccess": "rw",
}}

by_free_agent := object.union(by_agent_b, {"caller": {"sandboxMode": "off"}})

by_stranger := object.union(by_agent_b, {"caller": {"workspaces": []}})

through_gateway := {"operatorsWiden": true}

to(path) := {"folders": [{"source": "as given", "path": path}]}

saved(changes) := answer if {
	facts := object.union(sound, object.union_n(changes))
	answer := edit.workspace_saved with input as facts
}

rewritten(changes) := answer if {
	facts := object.union(sound, object.union_n(changes))
	answer := edit.instructions_changed with input as facts
}

limited(authority, limit) := answer if {
	answer := edit.limited with input as {"stored": authority, "limit": limit}
}

codes(answer) := [refusal.code | some refusal in answer.refusals]

test_a_folder_must_lie_inside_the_callers_authority if {
	saved([to("/ws/a/x")]).refusals == []
	saved([by_admin, to("/etc")]).refusals == []
	codes(saved([to("/ws/ab")])) == ["path.outside_caller"]
	codes(saved([by_agent_b, to("/ws/a")])) == ["path.outside_caller"]
}

test_a_folder_must_lie_inside_the_cards_authority_unless_that_widens if {
	codes(saved([to("/ws/b")])) == ["path.outside_card"]
	codes(saved([by_free_agent, to("/etc")])) == ["path.outside_card"]
	codes(saved([by_free_agent, through_gateway, to("/etc")])) == ["path.outside_card"]
	saved([through_gateway, to("/ws/b")]).refusals == []
	saved([{"stored": none}, to("/ws/b")]).refusals == []
}

test_saving_widens_only_for_an_admin_or_an_operator_of_a_gateway if {
	saved([]).authority == access.restricted(["/ws/a"], true)
	saved([by_free_agent, through_gateway]).authority == access.restricted(["/ws/a"], true)
	saved([through_gateway]).authority == access.restricted(["/ws/a", "/ws/b"], true)
	saved([by_admin]).authority == access.everything
	saved([by_free_agent, {"stored": none}]).authority == access.everything
}

test_widening_is_noted if {
	saved([by_admin]).notes == ["this widens the card's authority to the whole host"]
	count(saved([through_gateway]).notes) == 1
	count(saved([through_gateway, {"stored": stored(["/ws"], false)}]).notes) == 1
	saved([through_gateway, {"stored": stored(["/ws"], true)}]).notes == []
	saved([by_admin, {"stored": unrestricted}]).notes == []
	saved([by_admin, {"stored": none}]).notes == []
	saved([]).notes == []
}

test_a_caller_with_no_folder_changes_nothing if {
	codes(saved([by_stranger])) == ["authority.no_roots"]
	codes(rewritten([by_stranger])) == ["authority.no_roots"]
	codes(saved([by_stranger, {"configProblem": "it is no JSON"}])) == ["config.invalid"]
	saved([by_admin, {"configProblem": "it is no JSON"}]).refusals == []
	rewritten([by_agent_b]).refusals == []
}

test_only_a_restricted_agent_narrows_a_card_by_rewriting_it if {
	rewritten([by_agent_b]).replaces
	rewritten([]).replaces == false
	rewritten([by_free_agent]).replaces == false
}

test_a_rewritten_card_gets_no_more_than_its_editor if {
	rewritten([by_agent_b, {"stored": unrestricted}]).authority == access.restricted(["/ws/b"], true)
	rewritten([by_agent_b, {"stored": none}]).authority == access.restricted(["/ws/b"], true)
	rewritten([by_agent_b]).authority == access.restricted(["/ws/a"], false)
}

test_a_limit_never_widens if {
	limited(stored(["/ws"], true), unrestricted).replaces == false
	limited(stored(["/ws"], true), none).replaces == false
	limited(none, stored(["/ws/a"], true)).authority == access.restricted(["/ws/a"], true)
	limited(stored(["/ws"], false), stored(["/ws/a"], true)) == {
		"replaces": true, "disjoint": false,
		"authority": access.restricted(["/ws/a"], false),
	}
	limited(stored(["/ws/b"], true), stored(["/ws/a"], true)) == {
		"replaces": true, "disjoint": true,
		"authority": access.restricted(["/ws/b"], false),
	}
}

test_a_missing_fact_gives_no_answer if {
	not edit.workspace_saved with input as object.remove(sound, ["folders"])
	not edit.workspace_saved with input as object.remove(sound, ["stored"])
	not edit.workspace_saved with input as object.union(sound, {"folders": [{"source": "/etc"}]})
	not edit.instructions_changed with input as object.remove(sound, ["caller"])
	not edit.limited with input as {"stored": none}
}
