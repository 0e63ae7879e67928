package remit.gate.approval_test

import data.remit.gate.grants_test.advises
import data.remit.gate.grants_test.granted
import data.remit.gate_test.codes

held := granted({"host": true, "requireApproval": true}, {})

with_approval(state) := object.union(held, {"card": {"approval": {"state": state}}})

test_only_a_valid_approval_passes if {
	codes(with_approval("valid")) == []
	every state in ["none", "expired", "changed"] {
		codes(with_approval(state)) == ["approval.required"]
	}
}

test_the_denial_has_the_whole_command if advises(held, "`remit approve c1 --for 1d --reason 'It needs the host'`")

test_a_restricted_card_needs_none if codes({"grants": held.grants}) == []

test_none_is_needed_unless_the_entry_says_so if codes(granted({"host": true}, {})) == []
