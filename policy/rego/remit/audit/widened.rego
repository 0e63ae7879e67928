package remit.audit

# METADATA
# title: A holder has gained access
# description: With `--baseline`, a holder has a path, a write or a route that it did not have in that report.
# custom:
#   id: access-widened
#   code: access.widened
#   severity: error
#   fix: Undo the change. If it is meant, review it and save a new baseline.
findings contains object.union(found, {"setting": gain.setting}) if {
	some gain in input.gains
	found := finding(rego.metadata.rule(), gain.holder.kind, gain.holder.id, gain.path, sprintf(
		"%s can %s %s via %s, and the baseline has no such %s",
		[who(gain.holder), verb(gain.writable), gain.path, gain.via, gain.what],
	))
}
