package remit.audit_test

import data.remit.audit

gap(code) := {"agent": "a", "code": code, "message": "m", "fix": "f"}

said(change) := {item.message | some item in findings} if {
	facts := object.union_n([sound, {"cardGroups": [], "containers": []}, change])
	findings := audit.findings with input as facts
}

test_a_gap_is_a_finding_whatever_the_plugin_does if {
	found({"plugin": {"gaps": [gap("grants.job")]}}) == ["grants.job agent"]
	"grants.job agent" in found({"plugin": {"state": "absent", "gaps": [gap("grants.job")]}})
}

test_code_mode_is_told_once if {
	on_node := object.union(agent, running("code-mode"))
	told := found({"agents": [on_node], "plugin": {"gaps": [gap("runtime.code_mode")]}})
	[code | some code in told; startswith(code, "runtime.code_mode")] == ["runtime.code_mode agent"]
}

test_the_plugin_matters_to_grants_without_workboard if {
	off := {"workboard": "off"}
	said({"config": off, "plugin": {"state": "absent"}}) == set()
	absent := said({"config": off, "plugin": {"state": "absent", "bound": ["a"]}})
	absent == {"the plugin is not installed, so the grants do not hold"}
	down := said({"config": off, "plugin": {"bound": ["a"], "failure": {"kind": "unasked", "message": "down"}}})
	down == {"nothing proves that the Gateway asks remit: down"}
	observing := said({"plugin": {"mode": "observe", "bound": ["a"]}})
	observing == {"the plugin only observes, so a denied card still runs and the grants do not hold"}
}
