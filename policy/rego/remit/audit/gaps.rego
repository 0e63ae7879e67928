# The gaps in the grants are errors whether or not the plugin enforces them. The package remit.gaps has their rules.
package remit.audit

findings contains covering(found, [gap.message]) if {
	some gap in input.plugin.gaps
	found := {
		"code": gap.code,
		"severity": "error",
		"subject": {"kind": "agent", "id": gap.agent},
		"path": object.get(gap, "path", ""),
		"message": gap.message,
		"fix": gap.fix,
		"setting": object.get(gap, "setting", ""),
	}
}

has_gap(agent, code) if {
	some gap in input.plugin.gaps
	gap.agent == agent.id
	gap.code == code
}
