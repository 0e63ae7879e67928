package remit.gate.engine_test

import data.remit.gate_test.codes
import data.remit.gate_test.unrestricted
import data.remit.gate_test.warnings

test_starting_worker_must_have_its_container if {
	codes({"starting": true}) == []
	codes({"starting": true, "container": {"state": "absent"}}) == ["sandbox.missing"]
	codes(object.union(unrestricted, {"starting": true, "container": {"state": "absent"}})) == []
}

test_registry_row_without_a_container_warns if {
	warnings({"container": {"state": "absent"}}) == ["sandbox.missing"]
	warnings({"container": {"state": "absent", "registered": false}}) == []
}

test_gateway_in_a_container_needs_a_map if {
	warnings({"engine": {"missingPathMap": "--path-map /a=/b"}}) == ["path.unmapped"]
	warnings({"engine": {"missingPathMap": ""}}) == []
}

test_engine_must_have_answered if {
	codes({"engine": {"state": "failed", "problem": "refused"}}) == ["docker.unavailable"]
	codes({"engine": {"state": "unasked"}}) == ["docker.unavailable"]
	codes({"container": {"state": "unasked"}}) == ["docker.unavailable"]
	codes(object.union(unrestricted, {"engine": {"state": "unasked"}})) == []
}

test_image_must_exist if codes({"engine": {"imagePresent": false}}) == ["sandbox.image_missing"]

test_no_container_is_fine if codes({"container": {"state": "absent", "hash": "", "session": ""}}) == []
