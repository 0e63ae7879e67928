package remit.gate.container_test

import data.remit.gate_test.codes
import data.remit.gate_test.warnings

test_container_of_another_session if codes({"container": {"session": "shared"}}) == ["sandbox.shared"]

test_stale_container_in_use_denies if {
	every container in [
		{"hash": "h0", "idleSeconds": 299},
		{"hash": "", "expectedHash": ""},
		{"hash": "h0", "registered": false, "idleSeconds": 900},
	] {
		codes({"container": container}) == ["sandbox.stale"]
		warnings({"container": container}) == []
	}
}

test_stale_container_that_will_be_recreated_warns if {
	every container in [{"hash": "h0", "idleSeconds": 300}, {"hash": "h0", "state": "stopped"}] {
		codes({"container": container}) == []
		warnings({"container": container}) == ["sandbox.stale"]
	}
}

test_hash_of_an_unknown_recipe_is_skipped if codes({"container": {"unknownRecipe": true, "expectedHash": ""}}) == []

test_nothing_will_recreate_the_stale_container_of_a_starting_worker if {
	every container in [{"hash": "h0", "idleSeconds": 300}, {"hash": "h0", "state": "stopped"}] {
		codes({"starting": true, "container": container}) == ["sandbox.stale"]
	}
}
