package custom.gate.no_network_test

import data.custom.gate.no_network
import data.remit.fixture

denials(change) := count(found) if {
	facts := object.union(fixture.sound, change)
	found := no_network.deny with input as facts
}

test_worker_without_a_network_passes if denials({}) == 0

test_worker_with_a_network_is_denied if denials({"sandbox": {"network": "bridge"}}) == 1
