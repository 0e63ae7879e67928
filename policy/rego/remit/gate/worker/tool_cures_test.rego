package remit.gate.worker_test

import data.remit.gate_test.codes
import data.remit.gate_test.cures

test_sandbox_list_keeps_its_confined_tools_and_gains_only_the_required if {
	change := layered([layer("sandbox", ["ls", "write", "exec"], ["exec"])])
	codes(change) == ["tools.required_blocked", "tools.unclassified"]
	{cure | some cure in cures(change)} == {["sandbox.allow", and_three(["write", "apply_patch"])]}
}

test_also_allow_is_emptied_before_allow_is_set if {
	extended := object.union(layer("sandbox", and_three(["ls"]), []), {"extends": {"entries": three}})
	cures(layered([extended])) == [["sandbox.alsoAllow", []], ["sandbox.allow", three]]
}

test_each_blocking_layer_is_cured if {
	denying := object.union(layer("agent", [], ["exec", "workboard_*"]), {"denies": {"entries": ["exec", "Workboard_*"]}})
	layers := [layer("profile", ["read"], []), denying, sound_sandbox]
	cures(layered(layers)) == [["profile.allow", and_three(["read"])], ["agent.deny", ["exec", "workboard_delete"]]]
}

test_no_cure_is_offered_unless_it_is_whole if {
	cures(layered([layer("profile", ["read"], []), layer("agent", [], ["*"]), sound_sandbox])) == []
	inherited := object.union(layer("inherited", ["read"], []), {"admits": {"key": []}})
	cures(layered([layer("profile", ["read"], []), sound_sandbox, inherited])) == []
}

test_a_denied_plugin_keeps_all_but_the_required_tools_denied if {
	cures(layered([layer("agent", [], ["workboard"]), sound_sandbox])) == [["agent.deny", ["workboard_delete"]]]
	cures(layered([layer("agent", [], ["group:plugins"]), sound_sandbox])) == []
}
