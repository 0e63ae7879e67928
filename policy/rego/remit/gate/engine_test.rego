package remit.gate_test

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
