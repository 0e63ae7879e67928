package remit.verdict_test

import data.remit.fixture
import data.remit.verdict

with_denials(change, denials) := decision if {
	facts := object.union(fixture.sound, change)
	decision := verdict.decision with input as facts with data.custom.gate as {"mine": {"deny": denials}}
}

test_no_denial_changes_nothing if with_denials({}, []).allow

test_denial_of_any_shape_denies if {
	every denial, want in {"text": "text", {"message": "said"}: "said", {"msg": 1}: `{"msg":1}`, false: "false"} {
		decision := with_denials({}, [denial])
		not decision.allow
		[[reason.code, reason.message] | some reason in decision.reasons] == [["custom.mine", want]]
	}
}

test_built_in_reasons_stay_and_come_first if {
	decision := with_denials({"sandbox": {"mode": "off"}}, [{"code": "org.rule", "message": "no"}])
	[reason.code | some reason in decision.reasons] == ["sandbox.off", "org.rule"]
	not with_denials({"sandbox": {"mode": "off"}}, []).allow
}

test_batch_gives_the_same_denials if {
	derived := {"authority": {}, "confined": true, "target": "/ws/a"}
	found := verdict.denials_in_batch with input as {"facts": fixture.sound, "derived": derived}
		with data.custom.gate as {"mine": {"deny": ["no"]}}
	found == with_denials({}, ["no"]).reasons
}

test_card_that_cannot_be_read_is_not_put_to_the_operators_rules if {
	[reason.code | some reason in with_denials({"card": {"problem": "torn"}}, ["no"]).reasons] == ["card.damaged"]
}
