package remit.gaps_test

confined := {"sandbox": {"backend": "remit"}}

online := {"grants": {"network": true}}

serving(service) := {"gateway": {"services": [object.union({"address": "", "file": "", "agent": ""}, service)]}}

test_the_network_leads_to_what_loopback_offers if {
	told([confined, online], {}, {}) == []
	told([online], {}, serving({"kind": "open_gateway"})) == []
	every kind in ["open_gateway", "trusted_proxy", "tailscale", "engine", "browser"] {
		told([confined, online], {}, serving({"kind": kind})) == ["grants.network /"]
		told([confined], {}, serving({"kind": kind})) == []
	}
}

test_only_a_command_reaches_it if {
	no_commands := {"execDenied": true}
	told([confined, online, no_commands], {}, serving({"kind": "open_gateway"})) == []
}

test_a_credential_counts_for_whoever_has_it if {
	in_file := serving({"kind": "secret_file", "file": "/docs/token"})
	told([confined, entry(["/docs"], []), online], {}, in_file) == ["grants.network /"]
	told([confined, online], {}, in_file) == []
	told([confined, online], {}, serving({"kind": "secret_variable", "agent": "a"})) == ["grants.network /"]
	told([confined, online], {}, serving({"kind": "secret_variable", "agent": "b"})) == []
}

test_a_reply_attaches_only_from_the_workspace if {
	of_agent([confined, entry(["/docs"], [])]) == []
	told([confined], {}, {"gateway": {"grants": {"never": ["/ws/a/keys"]}}}) == ["grants.media /ws/a/keys"]
}
