package remit.gate.worker_test

import data.remit.gate_test.codes
import data.remit.gate_test.cures
import data.remit.gate_test.warnings

refused(sandbox, code, key, value) if {
	codes({"sandbox": sandbox}) == [code]
	cures({"sandbox": sandbox}) == [[concat("", ["agents.", key]), value]]
}

test_mode if {
	refused({"mode": "off"}, "sandbox.off", "entries.a.sandbox.mode", "all")
	codes({"sandbox": {"mode": "non-main"}}) == []
}

test_scope if refused({"scope": "agent"}, "sandbox.shared", "entries.a.sandbox.scope", "session")

test_override if {
	flag := "dangerouslyAllowExternalBindSources"
	refused({"overrides": [flag]}, "sandbox.dangerous_override", concat("", ["entries.a.sandbox.docker.", flag]), false)
}

test_joined_network_goes_before_its_override if {
	change := {"sandbox": {"overrides": ["dangerouslyAllowContainerNamespaceJoin"], "network": "container:db"}}
	[cure[1] | some cure in cures(change)] == ["none", false]
}

test_elevated if {
	refused({"elevatedGlobal": "on"}, "sandbox.elevated", "entries.a.tools.elevated.enabled", false)
	codes({"sandbox": {"elevatedGlobal": "on", "elevatedAgent": "off"}}) == []
}

test_exec_host if {
	refused({"execHost": "gateway"}, "sandbox.exec_override", "entries.a.tools.exec.host", "sandbox")
	codes({"sandbox": {"execHost": "gateway"}, "session": {"execHost": "sandbox"}}) == []
}

test_host_browser if {
	refused({"hostBrowser": true}, "sandbox.host_browser", "entries.a.sandbox.browser.allowHostControl", false)
}

test_host_sessions if {
	refused({"sessionTools": "all"}, "sandbox.host_sessions", "defaults.sandbox.sessionToolsVisibility", "spawned")
	codes({"sandbox": {"sessionTools": "all", "sessionVisibility": "tree"}}) == []
}

test_access if refused({"workspaceAccess": "ro"}, "sandbox.not_writable", "entries.a.sandbox.workspaceAccess", "rw")

test_agent_without_a_config_block_gets_no_cure if cures({"sandbox": {"mode": "off"}, "agent": {"sandboxKey": []}}) == []

test_unset_elevated_warns_only_where_a_sender_is_allowed if {
	warnings({"sandbox": {"elevatedFor": ["slack"]}}) == ["sandbox.elevated"]
	every off in [{"elevatedFor": []}, {"elevatedGlobal": "off"}, {"elevatedAgent": "off"}] {
		warnings({"sandbox": object.union({"elevatedFor": ["slack"]}, off)}) == []
	}
}
