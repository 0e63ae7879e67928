package remit.gate.engine_test

import data.remit.gate_test.codes
import data.remit.gate_test.on_podman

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
