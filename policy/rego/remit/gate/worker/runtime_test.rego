package remit.gate.worker_test

import data.remit.gate_test.codes
import data.remit.gate_test.cures
import data.remit.gate_test.unrestricted
import data.remit.gate_test.warnings

running_in(id) := {"runtimes": [{"id": id, "via": "a key"}]}

test_only_known_embedded_runtimes_confine if {
	every id in ["claude-cli", "acp", "something-new"] {
		codes(running_in(id)) == ["runtime.unconfined"]
		codes(object.union(unrestricted, running_in(id))) == []
	}
	every id in ["openclaw", "codex", "copilot"] {
		codes(running_in(id)) == []
	}
}

coding(shorthand) := {"codeMode": {"models": ["a/b"], "key": ["own"], "shorthand": shorthand}}

test_code_mode_in_node_is_not_confined if {
	codes(coding("")) == ["runtime.code_mode"]
	codes(object.union(unrestricted, coding(""))) == []
	codes({"codeMode": {"models": []}}) == []
}

test_code_mode_is_cured_with_its_activation_kept if {
	cures(coding("")) == [["own.executor", "quickjs"]]
	cures({"codeMode": {"models": ["a/b"], "key": []}}) == []
	every shorthand, enabled in {"true": true, "false": false, "auto": "auto"} {
		cures(coding(shorthand)) == [["own", {"enabled": enabled, "executor": "quickjs"}]]
	}
}

test_an_unrestricted_worker_in_a_sandbox_is_warned_of_code_mode if {
	free := object.union(unrestricted, coding(""))
	warnings(object.union(free, {"sandbox": {"mode": "all"}})) == ["runtime.code_mode"]
	warnings(object.union(free, {"sandbox": {"mode": "off"}})) == []
	warnings(object.union(unrestricted, {"sandbox": {"mode": "all"}})) == []
}
