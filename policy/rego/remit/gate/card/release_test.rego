package remit.gate.card_test

import data.remit.gate_test.verdict
import data.remit.gate_test.warnings

test_unknown_release_warns if {
	warnings({"config": {"unknownRelease": "2027.1.1"}}) == ["openclaw.unknown_release"]
	verdict({"config": {"unknownRelease": "2027.1.1"}}).allow
}

test_ambiguous_release_warns if {
	warnings({"config": {"otherReleases": ["2026.8.1"]}}) == ["openclaw.ambiguous_release"]
	verdict({"config": {"otherReleases": ["2026.8.1"]}}).allow
}

test_no_authority_warns_and_confinement_is_still_judged if {
	warnings({"config": {"noWorkspaceAuthority": true}}) == ["openclaw.no_authority"]
	verdict({"config": {"noWorkspaceAuthority": true}}).allow
	not verdict({"config": {"noWorkspaceAuthority": true}, "sandbox": {"mode": "off"}}).allow
}
