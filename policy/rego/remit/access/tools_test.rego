package remit.access_test

import data.remit.access

offered(layers, kind) := answer([], {"tools": {"layers": layers}}, {"kind": kind}).tools

test_a_plugins_id_and_group_stand_for_its_tools if {
	not "read" in offered([layer("agent", ["group:plugins"], [])], "main")
	every group in ["workboard", "group:plugins"] {
		"workboard_comment" in offered([layer("agent", [group], [])], "main")
		offered([layer("agent", ["read", "workboard_block"], [group])], "worker") == {"read"}
	}
}

test_an_optional_tool_must_be_asked_for if {
	not "workboard_comment" in offered([], "main")
	"workboard_comment" in offered([layer("agent", ["*"], [])], "main")
	not "workboard_comment" in offered([object.union(layer("agent", ["*"], []), {"asks": ["tts"]})], "main")
}

test_a_dispatch_gets_the_required_tools_past_a_profile_only if {
	offered([layer("profile", ["read"], [])], "worker") == {"read", "workboard_block"}
	offered([layer("profile", ["read"], [])], "main") == {"read"}
	offered([layer("agent", ["read"], [])], "worker") == {"read"}
}

test_a_tool_that_the_release_lacks_is_known_and_not_offered if {
	tools := [tool("read", "read", {}), tool("image", "read", {"absent": true})]
	found := answer(["read", "image"], on_host, {"gateway": object.union(gateway, {"tools": tools})})
	found.tools == {"read"}
	not "unclassified" in {path.kind | some path in found.paths}
}

test_write_admits_apply_patch if {
	offered([layer("agent", ["write"], ["write"])], "main") == {"apply_patch"}
}

test_refusing_every_command_takes_the_tools_that_run_one if {
	answer(["exec", "process", "terminal", "read"], {"execDenied": true}, {}).tools == {"read"}
}

test_patterns_that_can_meet if {
	access.may_meet("files__", "files__read_")
	not access.may_meet("", "workboard_")
}
