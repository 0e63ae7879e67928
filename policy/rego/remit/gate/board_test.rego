package remit.gate_test

test_unused_default_workspace_warns if {
	warnings({"card": {"workspace": {"boardDefault": "/srv/x"}}}) == ["path.default_unused"]
	warnings({}) == []
}
