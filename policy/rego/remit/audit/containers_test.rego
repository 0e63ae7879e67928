package remit.audit_test

import data.remit.audit

about(change) := item if {
	facts := object.union(sound, {"containers": [object.union(container, change)]})
	some item in audit.findings with input as facts
}

test_shared_container_names_its_agents if {
	contains(about({"serves": "shared", "sharedBy": ["a", "b"]}).message, "is shared by a, b")
}

test_fix_names_the_engine if {
	contains(about({"hash": "old"}).fix, "`docker rm")
	contains(about({"hash": "old", "podman": true}).fix, "`podman rm")
}
