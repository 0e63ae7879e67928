package remit.gate_test

on_podman(facts) := object.union({"sandbox": {"backend": "podman"}}, facts)

test_backend if refused({"backend": "ssh"}, "sandbox.backend", "entries.a.sandbox.backend", "docker")

test_podman_needs_a_release_that_has_it if {
	codes(on_podman({})) == []
	codes(on_podman({"engine": {"noPodman": true, "state": "unasked"}})) == ["sandbox.backend"]
	codes({"engine": {"noPodman": true}}) == []
}

test_podman_must_answer if codes(on_podman({"engine": {"state": "failed"}})) == ["docker.unavailable"]

test_podman_init_stays_uncovered if {
	codes(on_podman({"container": {"targets": ["/workspace", "/run/x", "/running"]}})) == []
	every target in ["/", "/run", "/run/podman-init", "/run/podman-init/x"] {
		codes(on_podman({"container": {"targets": [target]}})) == ["sandbox.unsafe_config"]
	}
}

test_rootless_user if {
	every user in ["", "1000", "10:020"] {
		codes(on_podman({"engine": {"rootless": true}, "container": {"user": user}})) == []
	}
	every user in ["0", "00:5", "5:0", "sandbox"] {
		codes(on_podman({"engine": {"rootless": true}, "container": {"user": user}})) == ["sandbox.unsafe_config"]
		codes(on_podman({"container": {"user": user}})) == []
	}
}
