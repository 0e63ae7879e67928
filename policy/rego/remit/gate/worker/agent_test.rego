package remit.gate.worker_test

import data.remit.gate_test.as_admin
import data.remit.gate_test.codes
import data.remit.gate_test.unrestricted
import data.remit.gate_test.warnings

test_card_needs_an_agent_unless_both_sides_are_unrestricted if {
	codes({"agent": {"id": ""}}) == ["agent.ambiguous"]
	codes(object.union(as_admin, {"agent": {"id": ""}})) == ["agent.ambiguous"]
	codes(object.union(unrestricted, {"agent": {"id": ""}})) == []
}

test_unlisted_agent_warns if warnings({"agent": {"listed": false}}) == ["agent.unlisted"]
