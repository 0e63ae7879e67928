package remit.verdict

# METADATA
# description: The operator's refusals of a tool call. A stock OPA gives these beside data.remit.call.decision.
# entrypoint: true
added_to_call := sort({object.union(reason(name, denial), {"fix": fix, "rule": id, "ruleId": id}) |
	input.began.state != "none" # they are written for a card's worker
	some name
	denial := data.custom.call[name].deny[_]
	id := concat("", ["custom.call.", name])
	fix := text(denial, "fix", "Your operator forbids this. If your work needs it, block your card and say why.")
})
