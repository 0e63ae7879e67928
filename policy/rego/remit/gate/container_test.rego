package remit.gate_test

test_engine_must_have_answered if {
	codes({"engine": {"state": "failed", "problem": "refused"}}) == ["docker.unavailable"]
	codes({"engine": {"state": "unasked"}}) == ["docker.unavailable"]
	codes({"container": {"state": "unasked"}}) == ["docker.unavailable"]
	codes(object.union(unrestricted, {"engine": {"state": "unasked"}})) == []
}

test_image_must_exist if codes({"engine": {"imagePresent": false}}) == ["sandbox.image_missing"]

test_no_container_is_fine if codes({"container": {"state": "absent", "hash": "", "session": ""}}) == []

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
