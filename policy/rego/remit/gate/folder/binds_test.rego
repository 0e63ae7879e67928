package remit.gate.folder_test

import data.remit.gate_test.codes
import data.remit.gate_test.cures

safe_bind := {"spec": "x", "source": "/ws/a/x", "resolved": "/ws/a/x", "target": "/x", "writable": false}

with_bind(change) := {"sandbox": {
	"binds": [object.union(safe_bind, change)],
	"bindLists": [{"key": ["global"], "entries": ["y"]}, {"key": ["own"], "entries": ["x", "z"]}],
}}

test_unsafe_bind_is_refused_and_dropped_from_its_own_list if {
	every change in [
		{"source": "", "resolved": "", "target": ""},
		{"target": "/workspace/x"},
		{"target": "/agent"},
		{"source": "/ws/b"},
		{"resolved": "/ws/b"},
	] {
		codes(with_bind(change)) == ["sandbox.unsafe_config"]
		cures(with_bind(change)) == [["own", ["z"]]]
	}
}

test_bind_onto_a_lookalike_target_is_fine if codes(with_bind({"target": "/workspaces"})) == []

test_bind_below_a_blocked_path_is_refused_even_inside_the_workspace if {
	codes(object.union(with_bind({}), {"host": {"blocked": ["/ws"]}})) == ["sandbox.unsafe_config"]
}
