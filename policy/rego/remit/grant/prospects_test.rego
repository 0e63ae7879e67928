package remit.grant_test

import data.remit.access_test
import data.remit.grant

prospect(changes) := answer if {
	answer := grant.prospects.a with input as facts([agent(changes)])
}

offline := {"sandbox": {"network": "none"}}

online := {"sandbox": {"network": "bridge"}}

test_an_agent_has_the_network_unless_every_session_is_kept_from_it if {
	prospect([on_host, offline]).network == true
	prospect([{"sandbox": {"mode": "non-main"}}, offline]).network == true
	prospect([online]).network == true
	prospect([offline]).network == false
	prospect([online, {"sandbox": {"backend": "remit"}}]).network == false
}

test_only_a_bind_that_is_in_effect_and_may_be_given_becomes_a_grant if {
	binds := {"binds": [{"source": access_test.place(path, []), "target": "/m", "writable": false} |
		some path in ["/x", "/n/y", "/h/.ssh"]
	]}
	prospect([binds]).binds == [{"path": "/x", "writable": false}]
	prospect([binds, on_host]).binds == []
}

test_a_runtime_on_the_host_is_named if {
	acp := {"id": "acp", "via": "v"}
	prospect([{"runtimes": [acp, {"id": "code-mode", "via": "v"}]}]).hostRuntimes == [acp]
}

test_a_tool_that_a_grant_would_give_back_is_not_unboundable if {
	mounting := prospect([{"binds": [{"source": access_test.place("/x", []), "target": "/m", "writable": true}]}])
	"exec" in object.keys(mounting.lost)
	not "exec" in mounting.unboundable
}

test_the_denials_of_the_sandbox_are_told_from_others if {
	layers := [access_test.layer("agent", [], ["read"]), access_test.layer("sandbox", [], ["write"])]
	prospect([{"tools": {"layers": layers}}]).sandboxDenies == ["write"]
}

test_the_tools_of_every_worker_are_not_among_the_optional_ones if {
	asking := agent([on_host, {"tools": {"layers": [access_test.layer("agent", ["*"], [])]}}])
	tools := [access_test.tool(name, "none", {"optional": true}) | some name in ["llm-task", "workboard_block"]]
	given := object.union(facts([asking]), {"gateway": {"tools": tools}})
	grant.prospects.a.optionalTools == {"llm-task"} with input as given
}
