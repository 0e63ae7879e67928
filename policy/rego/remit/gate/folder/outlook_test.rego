package remit.gate.folder_test

import data.remit.gate_test.unrestricted_with
import data.remit.gate_test.warnings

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
