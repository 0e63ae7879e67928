package remit.gate.card_test

import data.remit.gate_test.warnings

test_unused_default_workspace_warns if {
	warnings({"card": {"workspace": {"boardDefault": "/srv/x"}}}) == ["path.default_unused"]
	warnings({}) == []
}
