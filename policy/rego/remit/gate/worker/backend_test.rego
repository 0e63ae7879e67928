package remit.gate.worker_test

import data.remit.gate_test.codes
import data.remit.gate_test.on_podman

test_backend if refused({"backend": "ssh"}, "sandbox.backend", "entries.a.sandbox.backend", "docker")

test_podman_needs_a_release_that_has_it if {
	codes(on_podman({})) == []
	codes(on_podman({"engine": {"noPodman": true, "state": "unasked"}})) == ["sandbox.backend"]
	codes({"engine": {"noPodman": true}}) == []
}
