package remit.call_test

import data.remit.call

test_revoked if {
	every change in [
		{"state": "blocked"}, {"state": "deleted"}, {"agent": "b"}, {"claimedAt": 0}, {"claimedAt": 6},
		{"workspace": "dir /ws/b"}, {"authority": open},
	] {
		codes({"card": change}) == {"run.revoked"}
		codes({"card": change, "call": {"entry": {"reports": true}, "card": "c"}}) == set()
		codes({"card": change, "call": {"entry": {"reports": true}, "card": "d"}}) == {"run.revoked"}
	}
}

test_a_new_title_revokes_nothing if codes({"card": {"title": "Another"}}) == set()

outcome(change) := [answer.allow, answer.revoked, answer.givenUp] if {
	answer := call.decision with input as object.union(sound, change)
}

test_its_own_move_revokes_nothing if {
	moved := {"moves": ["review"]}
	outcome({"run": moved, "card": {"state": "review"}}) == [true, false, false]
	every change in [{"state": "todo"}, {"state": "review", "claimedAt": 0}, {"state": "review", "authority": open}] {
		outcome({"run": moved, "card": change}) == [false, true, false]
	}
}

test_a_worker_that_gives_its_card_up_is_refused_and_not_stopped if {
	closing := {"closing": true}
	outcome({"run": closing}) == [true, false, false]
	outcome({"run": closing, "card": {"state": "done", "claimedAt": 0}}) == [false, false, true]
	outcome({"run": closing, "card": {"agent": "b"}}) == [false, false, true]
	outcome({"run": closing, "card": {"state": "deleted", "claimedAt": 0}}) == [false, true, false]
	outcome({"run": closing, "card": {"workspace": "dir /ws/b"}}) == [false, true, false]
}
