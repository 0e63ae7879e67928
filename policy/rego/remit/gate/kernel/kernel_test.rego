package remit.gate.kernel_test

import data.remit.gate_test.as_admin
import data.remit.gate_test.codes
import data.remit.gate_test.cures
import data.remit.gate_test.unrestricted
import data.remit.gate_test.verdict

# No container would pass with these settings.
confined(changes) := object.union_n(array.concat(
	[{"sandbox": {"backend": "remit", "scope": "agent"}, "tools": {"layers": []}, "engine": {"state": "unasked"}}],
	changes,
))

advises(changes, words) if contains(verdict(confined(changes)).reasons[0].fix, words)

test_an_unrestricted_card_starts_with_no_engine if {
	decision := verdict(confined([unrestricted]))
	decision.allow
	decision.warnings == []
	decision.stages == {"input", "authority", "kernel"}
}

test_a_restricted_card_has_one_reason_and_no_cure if {
	codes(confined([])) == ["sandbox.backend"]
	cures(confined([])) == []
	advises([as_admin], "`remit workboard update c1 --reset-authority --as operator.admin`")
	advises([], "`remit confine a --undo`")
}

test_the_fix_fits_what_restricts_the_card if {
	advises([{"card": unrestricted.card}], "`remit workboard dispatch --admin`")
	advises([{"card": {"id": "scratch"}}], "`remit workboard create TITLE --agent a`")
	advises([{"card": {"id": "a; b"}}], "update CARD --reset-authority")
}

test_a_back_end_that_is_not_in_use_is_cured_as_any_other if {
	["agents.entries.a.sandbox.backend", "docker"] in cures({"sandbox": {"backend": "remit", "mode": "off"}})
}

test_a_folder_that_openclaw_would_fail_in if {
	every change in [
		{"card": {"workspace": {"path": "/srv/x"}}},
		{"card": {"workspace": {"kind": "worktree"}}},
		{"agent": {"workspaceLinked": true}},
	] {
		[warning] := verdict(confined([unrestricted, change])).warnings
		warning.code == "worker.cwd_unsupported"
		contains(warning.fix, "name the folder in its notes")
	}
	scratch := {"agent": {"workspaceLinked": true}, "card": {"workspace": {"kind": "scratch", "path": ""}}}
	verdict(confined([unrestricted, scratch])).warnings == []
}
