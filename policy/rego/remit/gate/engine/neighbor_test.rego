package remit.gate.engine_test

import data.remit.gate_test.codes
import data.remit.gate_test.warnings

beside(changes) := {"container": {"neighbors": [object.union(
	{"name": "other", "agent": "b", "sharedBy": "", "gateway": false, "path": "/ws"},
	changes,
)]}}

no_container := {"container": {"state": "absent", "registered": false}}

test_neighbor_warns if {
	every facts in [
		beside({}), beside({"agent": ""}), beside({"sharedBy": "b"}),
		object.union(beside({}), no_container),
	] {
		codes(facts) == []
		warnings(facts) == ["sandbox.neighbor"]
	}
}

test_gateway_and_own_container_are_no_neighbors if {
	warnings(beside({"gateway": true})) == []
	warnings(beside({"name": "sbx-1"})) == []
}
