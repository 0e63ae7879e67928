package remit.access_test

import data.remit.access

confined_with(grants) := {"sandbox": {"backend": "remit"}, "grants": object.union(entry(["/docs"], []), grants)}

hold_on(changes) := answer if {
	answer := access.hold with input as {
		"kind": "worker", "agent": object.union_n(array.concat([agent], changes)),
		"gateway": object.union(gateway, shared([])),
		"card": {"present": true, "folder": nowhere, "worktree": nowhere, "authority": {"kind": "unrestricted"}},
	}
}

test_the_kernel_holds_a_worker_to_its_grants if {
	held := hold_on([confined_with({"network": true})])
	held.kind == "kernel"
	held.network == true
	{[given.path, given.writable] | some given in held.paths; given.kind != "media"} == {["/ws/a", true], ["/docs", false]}
	hold_on([confined_with({})]).network == false
	hold_on([confined_with({"network": true, "host": true})]).network == false
}

test_it_does_not_hold_what_works_around_it if {
	hold_on([confined_with({}), {"sandbox": {"backend": "docker"}}]) == {}
	hold_on([confined_with({}), {"runtimes": [{"id": "acp"}]}]) == {}
	hold_on([confined_with({"host": true}), {"sandbox": {"execHost": "gateway"}}]) == {}
}
