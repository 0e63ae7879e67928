package remit.verdict

# METADATA
# description: The operator's refusals of a tool call. A stock OPA gives these beside data.remit.call.decision.
# entrypoint: true
added_to_call := sort({object.union(reason(name, denial), {"fix": fix, "rule": id, "ruleId": id}) |
	some name in judges_this_session
	some denial in data.custom.call[name].deny
	id := concat("", ["custom.call.", name])
	fix := text(denial, "fix", forbidden)
})

on_a_card if input.began.state != "none"

judges_this_session contains name if {
	on_a_card
	some name
	data.custom.call[name].deny
}

# A rule is written for a card's worker, unless it says otherwise.
judges_this_session contains name if {
	some name
	data.custom.call[name].every_session
}

default forbidden := "Your operator forbids this. If your work needs it, say why."

forbidden := "Your operator forbids this. If your work needs it, block your card and say why." if on_a_card
