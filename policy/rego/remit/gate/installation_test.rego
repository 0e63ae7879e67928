package remit.gate_test

test_invalid_config_is_the_only_reason if {
	codes({"config": {"problem": "line 3"}, "sandbox": {"mode": "off"}}) == ["config.invalid"]
	codes(object.union(unrestricted, {"config": {"problem": "line 3"}})) == ["config.invalid"]
	codes({"config": {"problem": "line 3\nline 4"}}) == ["config.invalid", "config.invalid"]
}

test_damaged_card_grants_nothing if {
	codes({"card": {"problem": "not JSON"}}) == ["card.damaged"]
	verdict({"card": {"problem": "not JSON"}}).authority.roots == []
}

test_card_needs_an_agent_unless_both_sides_are_unrestricted if {
	codes({"agent": {"id": ""}}) == ["agent.ambiguous"]
	codes(object.union(as_admin, {"agent": {"id": ""}})) == ["agent.ambiguous"]
	codes(object.union(unrestricted, {"agent": {"id": ""}})) == []
}

test_unlisted_agent_warns if warnings({"agent": {"listed": false}}) == ["agent.unlisted"]

test_own_surroundings_warn_unless_they_are_the_gateways if {
	warnings({"config": {"ambient": ["a variable"]}}) == ["config.ambient"]
	warnings({"config": {"ambient": ["a variable"]}, "starting": true}) == []
}

test_unusable_own_rules_deny_even_an_unrestricted_card if {
	codes(object.union(unrestricted, {"config": {"rulesProblem": "a.rego:1"}})) == ["policy.invalid"]
}
