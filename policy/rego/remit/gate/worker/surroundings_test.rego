package remit.gate.worker_test

import data.remit.gate_test.warnings

test_own_surroundings_warn_unless_they_are_the_gateways if {
	warnings({"config": {"ambient": ["a variable"]}}) == ["config.ambient"]
	warnings({"config": {"ambient": ["a variable"]}, "starting": true}) == []
}
