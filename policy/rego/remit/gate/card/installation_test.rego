package remit.gate.card_test

import data.remit.gate_test.codes
import data.remit.gate_test.unrestricted
import data.remit.gate_test.verdict

test_invalid_config_is_the_only_reason if {
	codes({"config": {"problem": "line 3"}, "sandbox": {"mode": "off"}}) == ["config.invalid"]
	codes(object.union(unrestricted, {"config": {"problem": "line 3"}})) == ["config.invalid"]
	codes({"config": {"problem": "line 3\nline 4"}}) == ["config.invalid", "config.invalid"]
}

test_damaged_card_grants_nothing if {
	codes({"card": {"problem": "not JSON"}}) == ["card.damaged"]
	verdict({"card": {"problem": "not JSON"}}).authority.roots == []
}

test_unusable_own_rules_deny_even_an_unrestricted_card if {
	codes(object.union(unrestricted, {"config": {"rulesProblem": "a.rego:1"}})) == ["policy.invalid"]
}
