package custom.gate.needs_approval_test

import data.custom.gate.needs_approval
import data.remit.fixture

denials(kind, state) := count(found) if {
	card := {"authority": {"kind": kind}, "approval": {"state": state}}
	facts := object.union(fixture.sound, {"caller": {"kind": "operator.admin"}, "card": card})
	found := needs_approval.deny with input as facts
}

test_a_restricted_card_needs_none if denials("restricted", "none") == 0

test_a_valid_approval_passes if denials("unrestricted", "valid") == 0

test_any_other_is_denied if {
	every state in ["none", "expired", "changed"] {
		denials("unrestricted", state) == 1
	}
}
