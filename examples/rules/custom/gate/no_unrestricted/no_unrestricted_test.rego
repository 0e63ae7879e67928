package custom.gate.no_unrestricted_test

import data.custom.gate.no_unrestricted
import data.remit.fixture

denials(change) := count(found) if {
	facts := object.union(fixture.sound, change)
	found := no_unrestricted.deny with input as facts
}

unrestricted_card := {"card": {"authority": {"kind": "unrestricted"}}}

test_restricted_caller_narrows_the_card if denials(unrestricted_card) == 0

test_admin_is_denied if denials(object.union(unrestricted_card, {"caller": {"kind": "operator.admin"}})) == 1
