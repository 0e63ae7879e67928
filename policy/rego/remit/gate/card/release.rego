package remit.gate.card

import data.remit.lib

# METADATA
# title: remit knows this OpenClaw release
# description: >-
#   The nearest known release's rules are used. If a container's hash recipe is unknown too, its hash
#   is not compared, though its settings are.
# custom:
#   id: release-known
#   code: openclaw.unknown_release
#   stage: input
#   step: 12
#   fix: Update remit, and until then confirm verdicts that matter against OpenClaw itself.
warn contains lib.reason(rego.metadata.rule(), message) if {
	input.config.unknownRelease != ""
	message := sprintf("remit has no data for OpenClaw %s; judged by the rules of %s", [
		input.config.unknownRelease,
		input.config.release,
	])
}

# METADATA
# title: The state tells which release it belongs to
# description: >-
#   The state names no release, and its schema is that of several whose rules differ. The newest one's
#   rules are used, and a container may follow the recipe of any.
# custom:
#   id: release-unambiguous
#   code: openclaw.ambiguous_release
#   stage: input
#   step: 13
#   fix: Start the Gateway once, which records its release, or name it with --openclaw-version.
warn contains lib.reason(rego.metadata.rule(), message) if {
	count(input.config.otherReleases) > 0
	message := sprintf("judged by the rules of OpenClaw %s, but the state fits %s as well", [
		input.config.release,
		concat(", ", input.config.otherReleases),
	])
}

# METADATA
# title: OpenClaw itself holds a worker to its card's authority
# description: >-
#   Before 2026.7.2, Workboard stores no authority and starts any card unchecked. remit judges the card
#   all the same, so an allowed worker is confined, but only remit's plugin or dispatch stops one that is denied.
# custom:
#   id: release-enforces-authority
#   code: openclaw.no_authority
#   stage: input
#   step: 14
#   fix: Upgrade OpenClaw. Until then the warning stays, and `remit plugin install` makes a denial stop the worker.
warn contains lib.reason(rego.metadata.rule(), message) if {
	input.config.noWorkspaceAuthority
	message := sprintf("OpenClaw %s has no workspace authority and starts even a denied card", [input.config.release])
}
