package remit.gate.folder_test

import data.remit.gate_test.codes
import data.remit.gate_test.unrestricted
import data.remit.gate_test.warnings

test_no_checkout_is_fine if codes({"git": {"root": "", "dotGit": "none", "pointers": []}}) == []

test_enclosing_checkout if codes({"git": {"root": "/ws", "dotGit": "none"}}) == ["git.nested"]

test_metadata_that_leads_outside_or_is_unknown if {
	every git in [
		{"dotGit": "file"},
		{"dotGit": "symlink"},
		{"pointers": [{"via": "commondir", "target": "/ws/ab"}]},
		{"hardLink": ".git/config"},
		{"problem": "config does not parse"},
		{"inspected": false},
	] {
		codes({"git": git}) == ["git.external_metadata"]
	}
}

test_unrestricted_card_skips_git if codes(object.union(unrestricted, {"git": {"root": "/ws"}})) == []

test_host_program_warns if {
	hooked := {"git": {"programs": ["the hook .git/hooks/pre-commit"]}}
	codes(hooked) == []
	warnings(hooked) == ["git.host_program"]
	warnings({"git": {"programs": []}}) == []
	not "git.host_program" in warnings(object.union(unrestricted, hooked))
}
