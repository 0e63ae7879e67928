package remit.gate.standing_test

import data.remit.gate_test.as_admin
import data.remit.gate_test.codes
import data.remit.gate_test.stored
import data.remit.gate_test.unrestricted
import data.remit.gate_test.verdict

agent_caller(settings) := verdict({"caller": object.union(
	{"kind": "agent", "agent": "a", "workspaces": ["/ws/a"], "sandboxMode": "off", "workspaceAccess": "none"},
	settings,
)}).caller

test_agent_is_restricted_by_its_sandbox_or_by_workspace_only if {
	agent_caller({}).unrestricted
	agent_caller({"sandboxMode": "non-main"}).unrestricted
	agent_caller({"workspaceOnly": true}) == {"unrestricted": false, "roots": ["/ws/a"], "writable": true}
	agent_caller({"sandboxMode": "all", "workspaceAccess": "rw"}).writable
	not agent_caller({"sandboxMode": "all", "workspaceAccess": "ro", "workspaceOnly": true}).writable
}

test_caller_of_whom_the_gateway_says_nothing_is_restricted if {
	change := object.union(unrestricted, {"caller": {"kind": "unknown"}})
	verdict(change).authority == {"unrestricted": false, "roots": ["/ws/a", "/ws/b"], "writable": true}
}

test_caller_that_does_not_exist_has_no_roots if {
	codes({"caller": {"kind": ""}}) == ["authority.no_roots"]
	codes({"caller": {"kind": "agent", "workspaces": [], "sandboxMode": "off"}}) == ["authority.no_roots"]
}

test_stored_authority_needs_roots if {
	codes(stored({"roots": []})) == ["authority.no_roots"]
	codes(stored({"kind": ""})) == ["authority.no_roots"]
}

test_intersection_keeps_the_deeper_root_in_order if {
	verdict(stored({"roots": ["/ws/b/x", "/ws", "/ws/a"]})).authority.roots == ["/ws/b/x", "/ws/a", "/ws/b"]
	verdict(stored({"roots": ["/"]})).authority.roots == ["/ws/a", "/ws/b"]
}

test_unrestricted_side_yields_the_other if {
	verdict(as_admin).authority == {"unrestricted": false, "roots": ["/ws/a"], "writable": true}
	verdict(stored({"kind": "unrestricted"})).authority.roots == ["/ws/a", "/ws/b"]
	verdict(unrestricted).authority.unrestricted
}

test_card_without_authority_adopts_only_a_restricted_caller_for_a_host_folder if {
	none := stored({"kind": "none", "roots": [], "writable": false})
	codes(none) == []
	codes(object.union(as_admin, none)) == ["authority.unknown"]
	codes(object.union_n([as_admin, none, {"card": {"workspace": {"kind": "scratch"}}}])) == []
}

test_roots_overlap_by_whole_segments if codes(stored({"roots": ["/ws/ab"]})) == ["authority.no_overlap"]

test_both_sides_must_be_writable if {
	codes(stored({"writable": false})) == ["authority.read_only"]
	codes({"caller": {"kind": "operator.read"}}) == ["authority.read_only"]
}
