package remit.gate_test

import data.remit.fixture
import data.remit.gate

# The verdict on a sound restricted card after one change to its facts.
verdict(change) := decision if {
	facts := object.union(fixture.sound, change)
	decision := gate.decision with input as facts
}

codes(change) := [reason.code | some reason in verdict(change).reasons]

warnings(change) := [warning.code | some warning in verdict(change).warnings]

cures(change) := [[concat(".", setting.path), setting.value] |
	some reason in verdict(change).reasons
	some setting in reason.set
]

stored(authority) := {"card": {"authority": authority}}

on_podman(facts) := object.union({"sandbox": {"backend": "podman"}}, facts)

as_admin := {"caller": {"kind": "operator.admin"}}

unrestricted := object.union(as_admin, {"card": {"authority": {"kind": "unrestricted", "roots": []}}})

unrestricted_with(change) := warnings(object.union(unrestricted, change))

test_sound_card_is_allowed if {
	decision := verdict({})
	decision.allow
	decision.reasons == []
	decision.warnings == []
	decision.cwd == "/ws/a"
	decision.stages == {"input", "authority", "confinement", "engine", "container"}
}

test_reasons_come_all_at_once_in_the_order_of_the_checks if {
	change := {"sandbox": {"mode": "off", "scope": "agent", "workspaceAccess": "none"}, "git": {"root": "/ws"}}
	codes(change) == ["sandbox.off", "sandbox.shared", "sandbox.not_writable", "git.nested"]
	not verdict(change).allow
}

test_facts_of_another_shape_or_version_deny if {
	codes({"version": 2}) == ["input.invalid"]
	codes({"sandbox": {"hostBrowser": "no"}}) == ["input.invalid"]
	gate.decision.allow == false with input as {}
}

test_only_a_confined_card_in_a_container_needs_the_engine if {
	verdict(unrestricted).stages == {"input", "authority"}
	every change in [{"sandbox": {"mode": "off"}}, {"session": {"sandboxMode": "off"}}, {"sandbox": {"backend": "ssh"}}] {
		verdict(change).stages == {"input", "authority", "confinement"}
	}
}

test_part_without_an_answer_denies if {
	facts := object.remove(fixture.sound, ["agent", "card"])
	decision := gate.decision with input as facts with gate.well_formed as true
	[reason.code | some reason in decision.reasons] == ["input.invalid"]
}

test_what_the_operators_rules_may_use if {
	gate.target == "/ws/a" with input as fixture.sound
	gate.authority.roots == ["/ws/a"] with input as fixture.sound
	gate.confined with input as fixture.sound
	values := [value | value := gate.confined] with input as object.union(fixture.sound, unrestricted)
	values == []
}
