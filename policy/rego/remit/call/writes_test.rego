package remit.call_test

import data.remit.call

writes(change) := answer.writes if answer := call.decision with input as object.union(sound, change)

of_class(class) := {"call": {"tool": "t", "class": class, "entry": {"name": "t", "class": class, "roots": ""}}}

unknown_tool := {"tool": "far__do", "class": "", "entry": {"name": "", "class": "", "roots": ""}}

test_a_file_tool_writes_what_it_names if writes(of_class("write")) == "files"

test_a_command_writes_in_its_sandbox if writes({}) == "sandbox"

test_most_calls_write_nothing[class] if {
	some class in ["none", "read", "card", "move", "send", "spawn", "memory"]
	writes(of_class(class)) == ""
}

test_a_call_that_is_not_held_writes_anywhere[name] if {
	some name, change in {
		"no sandbox": {"run": {"sandboxed": false}},
		"a way out": {"run": {"shellRoams": true}},
		"a host tool": of_class("host"),
		"a script on the host": {"call": {"kind": "code_mode_exec"}},
		"an unknown tool": {"call": unknown_tool},
		"a bound agent's unknown tool": {"call": unknown_tool, "run": {"bound": true}},
	}
	writes(change) == "anywhere"
}

test_a_remote_tool_writes_nothing if {
	writes({"call": unknown_tool, "run": {"bound": true, "unbounded": {"remoteTools": ["far__*"]}}}) == ""
}
