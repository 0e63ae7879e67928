package remit.gate_test

import data.remit.fixture
import data.remit.gate

edit(change) := answer if {
	facts := object.union(fixture.sound, change)
	answer := gate.edit with input as facts
}

by_agent_b := {"caller": {"kind": "agent", "workspaces": ["/ws/b"], "sandboxMode": "all", "workspaceAccess": "rw"}}

test_caller_reaches_only_paths_inside_its_authority if {
	edit({}).reaches
	not edit(by_agent_b).reaches
	not edit({"card": {"workspace": {"path": "/ws/ab"}}}).reaches
	edit(object.union(as_admin, {"card": {"workspace": {"path": "/etc"}}})).reaches
}

test_only_a_restricted_agent_narrows_a_card if {
	edit(by_agent_b).narrows
	not edit({}).narrows
	not edit(object.union(by_agent_b, {"caller": {"sandboxMode": "off"}})).narrows
}

test_edited_card_gets_no_more_than_its_editor if {
	own := {"unrestricted": false, "roots": ["/ws/b"], "writable": true}
	edit(object.union(by_agent_b, stored({"kind": "unrestricted"}))).narrowed == own
	edit(object.union(by_agent_b, stored({"kind": "none"}))).narrowed == own
	edit(by_agent_b).narrowed == {"unrestricted": false, "roots": ["/ws/a"], "writable": false}
}

test_saving_a_workspace_widens_only_for_an_admin if {
	by_free_agent := object.union(by_agent_b, {"caller": {"sandboxMode": "off"}})
	edit(by_free_agent).saved == {"unrestricted": false, "roots": ["/ws/a"], "writable": true}
	edit(by_free_agent).savedReaches
	not edit(object.union(by_free_agent, {"card": {"workspace": {"path": "/etc"}}})).savedReaches
	edit(object.union(by_free_agent, stored({"kind": "none"}))).saved.unrestricted
	edit(as_admin).saved.unrestricted
	edit(as_admin).savedReaches
	edit(as_admin).widens
	not edit(by_free_agent).widens
}

test_caller_exceeds_a_card_by_a_folder_or_by_writing if {
	by_agent_a := object.union(by_agent_b, {"caller": {"workspaces": ["/ws/a"]}})
	edit(as_admin).exceeds
	edit(by_agent_b).exceeds
	edit(object.union(by_agent_a, stored({"writable": false}))).exceeds
	not edit(by_agent_a).exceeds
	not edit(object.union(as_admin, stored({"kind": "unrestricted"}))).exceeds
}
