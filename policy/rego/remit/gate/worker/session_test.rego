package remit.gate.worker_test

import data.remit.gate_test.codes
import data.remit.gate_test.cures
import data.remit.gate_test.unrestricted

test_stored_overrides_deny_and_no_config_change_cures_them if {
	every session, code in {
		{"problem": "not JSON"}: "session.unreadable",
		{"sandboxMode": "off"}: "sandbox.off",
		{"sandbox": "required"}: "sandbox.shared",
		{"execHost": "somewhere"}: "sandbox.exec_override",
		{"execNode": "laptop"}: "sandbox.exec_override",
	} {
		codes({"session": session}) == [code]
		cures({"session": session}) == []
	}
}

test_unrestricted_card_ignores_its_session if codes(object.union(unrestricted, {"session": {"problem": "x"}})) == []
