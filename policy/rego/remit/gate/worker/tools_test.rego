package remit.gate.worker_test

import data.remit.gate_test.codes

three := ["workboard_heartbeat", "workboard_complete", "workboard_block"]

and_three(names) := array.concat(names, three)

layer(name, allow, deny) := {
	"name": name,
	"allow": allow,
	"asks": allow,
	"deny": deny,
	"size": count(allow),
	"admits": {"key": [name, "allow"], "entries": allow},
	"extends": {"key": [name, "alsoAllow"], "entries": []},
	"denies": {"key": [name, "deny"], "entries": deny},
}

layered(layers) := {"tools": {"layers": layers}}

sound_sandbox := layer("sandbox", and_three(["read", "exec"]), [])

test_required_tool_must_pass_every_layer if {
	every blocker in [layer("global", ["read"], []), layer("agent", [], ["workboard_b*"]), layer("agent", [], ["*"])] {
		codes(layered([blocker, sound_sandbox])) == ["tools.required_blocked"]
	}
}

test_denying_the_plugin_blocks_its_tools if {
	codes(layered([layer("agent", [], ["memory-core"]), sound_sandbox])) == []
	every group in ["workboard", "group:plugins"] {
		codes(layered([layer("agent", [], [group]), sound_sandbox])) == ["tools.required_blocked"]
	}
}

test_only_the_star_is_special_in_an_entry if {
	codes(layered([layer("agent", [], ["workboard_bloc?*", "[w]*", "{workboard,x}*", `\w*`]), sound_sandbox])) == []
}

test_unconfined_tool_counts_only_if_it_passes_every_layer if {
	codes(layered([layer("sandbox", and_three(["ls"]), [])])) == ["tools.unclassified"]
	codes(layered([layer("sandbox", and_three(["ls"]), []), layer("subagent", [], ["l*"])])) == []
}

test_some_list_must_name_each_tool if {
	codes(layered([layer("sandbox", [], [])])) == ["tools.unclassified"]
	codes(layered([layer("sandbox", ["read", "workboard_*"], [])])) == ["tools.unclassified"]
	codes(layered([layer("global", three, []), layer("sandbox", and_three(["workboard_*"]), [])])) == []
}

test_short_wildcard_list_hides_nothing if {
	codes(layered([layer("profile", ["*"], []), layer("sandbox", and_three(["browser"]), [])])) == ["tools.unclassified"]
}

test_short_list_of_plugin_groups_hides_nothing if {
	every group, name in {"group:plugins": "lobster", "bundle-mcp": "files__write"} {
		longer := layer("sandbox", and_three(["read", name]), [])
		codes(layered([layer("global", and_three([group]), []), longer])) == ["tools.unclassified"]
	}
	with_core_tool := layer("sandbox", and_three(["read", "ls"]), [])
	codes(layered([layer("global", and_three(["group:plugins"]), []), with_core_tool])) == []
}
