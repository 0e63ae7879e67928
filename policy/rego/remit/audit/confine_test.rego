package remit.audit_test

import data.remit.audit

advice(tools, change) := item.fix if {
	one := object.union_n([agent, {"sandbox": {"mode": "off"}, "tools": {"layers": [layer("agent", tools, [])]}}, change])
	facts := object.union(sound, {"agents": [one]})
	some item in audit.findings with input as facts
	item.code == "sandbox.off"
}

test_file_tools_need_no_sandbox if {
	advice(["read", "write"], {}) == concat(" ", [
		"Keep the agent to its workspace: set its `tools.fs.workspaceOnly` to true.",
		"Or keep it to the folders that it needs, with no container and no commands on the host:",
		"run `remit grant a --write FOLDER`.",
	])
}

test_only_what_is_missing_is_advised if {
	fix := advice(["read", "sessions_spawn"], {"workspaceOnly": true})
	startswith(fix, "Keep the agent to its workspace: add sessions_spawn to its `tools.deny`. Or")
}

test_the_kernel_comes_first_and_a_container_keeps_the_workspace if {
	fix := advice(["exec"], {"runtimes": [{"id": "code-mode", "via": "m"}]})
	startswith(fix, "On Linux, run `remit confine a`")
	regex.match(`add exec to .*quickjs.*sandbox.mode.*all.*sandbox.workspaceAccess.*rw`, fix)
}

test_an_agent_that_has_a_sandbox_keeps_its_commands if {
	not contains(advice(["exec"], {"sandbox": {"mode": "non-main"}}), "tools.deny")
	contains(advice(["exec"], {"sandbox": {"mode": "non-main"}}), "`sandbox.mode` to `all`")
}

test_what_is_left_of_the_host_is_noted_once if {
	coder := {"sandbox": {"mode": "off"}, "runtimes": [{"id": "code-mode", "via": "m"}]}
	files := object.union(coder, {"tools": {"layers": [layer("agent", ["read"], [])]}})
	with_agent(object.union(files, {"workspaceOnly": true})) == ["access.unbounded agent"]
	with_agent(files) == ["sandbox.off agent"]
	with_agent(running("acp")) == ["access.unbounded agent"]
}
