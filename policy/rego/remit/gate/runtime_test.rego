package remit.gate_test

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
