package remit.gate.container_test

import data.remit.gate_test.codes
import data.remit.gate_test.verdict

writable_root := {"settings": [{"name": "read-only root", "expected": "true", "live": "false"}]}

test_drift_denies_a_container_that_would_be_reused if {
	every container in [{}, {"state": "stopped"}, {"unknownRecipe": true, "expectedHash": ""}] {
		codes({"container": object.union(writable_root, container)}) == ["sandbox.drift"]
	}
}

test_equal_settings_are_no_drift if {
	codes({"container": {"settings": [{"name": "user", "expected": "1:1", "live": "1:1"}]}}) == []
}

test_stale_container_is_not_reused if {
	codes({"container": object.union(writable_root, {"hash": "h0", "state": "stopped"})}) == []
	codes({"container": object.union(writable_root, {"hash": "h0"})}) == ["sandbox.stale"]
}

test_a_rebuilt_image_is_named_with_its_cure if {
	rebuilt := {"container": {"imageRebuilt": true}}
	codes(rebuilt) == ["sandbox.drift"]
	contains(verdict(rebuilt).reasons[0].fix, "`docker rm --force sbx-1`")
	codes({"container": {"imageRebuilt": true, "hash": "h0", "state": "stopped"}}) == []
}
