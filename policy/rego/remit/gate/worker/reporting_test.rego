package remit.gate.worker_test

import data.remit.fixture
import data.remit.gate_test.unrestricted_with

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
