package remit.gate_test

import data.remit.fixture

unrestricted_with(change) := warnings(object.union(unrestricted, change))

test_sandboxed_worker_elsewhere_is_warned_of if {
	unrestricted_with({}) == []
	every workspace in [{"path": "/ws/b"}, {"kind": "worktree"}] {
		card := {"card": {"workspace": workspace}}
		unrestricted_with(card) == ["worker.cwd_unsupported"]
		unrestricted_with(object.union(card, {"sandbox": {"mode": "off"}})) == []
		unrestricted_with(object.union(card, {"session": {"sandboxMode": "off"}})) == []
	}
}

test_restricted_worktree_card_is_warned_of if {
	warnings({"card": {"workspace": {"kind": "worktree"}}}) == ["worker.no_worktree"]
}

one_layer(change) := {"tools": {"layers": [object.union(facts.tools.layers[0], change)]}} if facts := fixture.sound

test_unrestricted_worker_without_reporting_tools_is_warned_of if {
	every change in [{"allow": ["read"]}, {"deny": ["workboard_b*"]}, {"deny": ["group:plugins"]}] {
		unrestricted_with(one_layer(change)) == ["worker.cannot_report"]
		unrestricted_with(object.union(one_layer(change), {"sandbox": {"mode": "off"}})) == []
	}
	every change in [{"allow": ["workboard"]}, {"allow": ["group:plugins"]}, {"name": "profile", "allow": ["read"]}] {
		unrestricted_with(one_layer(change)) == []
	}
}
