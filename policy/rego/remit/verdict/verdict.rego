# METADATA
# description: The gate's decision with the operator's denials added. They can only take an allow away.
package remit.verdict

import data.remit.gate

# METADATA
# description: What remit answers, and what to ask a stock OPA for.
# entrypoint: true
decision := object.union(gate.decision, {"allow": allow, "reasons": array.concat(gate.decision.reasons, added)})

default allow := false

allow if {
	gate.decision.allow
	added == []
}

# Facts that could not be gathered are already a denial, and would only add noise.
default added := []

added := denials if "authority" in gate.decision.stages

denials := sort({reason(name, denial) |
	some name
	denial := data.custom.gate[name].deny[_]
})

# The same for a card whose authority and folder have been worked out already.
denials_in_batch := found if {
	found := denials with input as input.facts
		with gate.authority as input.derived.authority
		with gate.is_confined as input.derived.confined
		with gate.target as input.derived.target
}

reason(name, denial) := {
	"code": text(denial, "code", concat("", ["custom.", name])),
	"message": message(denial),
	"fix": text(denial, "fix", sprintf("Change the card, or the rule custom.gate.%s.", [name])),
	"rule": concat("", ["custom.gate.", name]),
	"ruleId": concat("", ["custom.gate.", name]),
	"set": [],
}

# Whatever a rule gives counts, so a denial of an unexpected shape is shown and not dropped.
message(item) := item if {
	is_string(item)
	item != ""
} else := text(item, "message", json.marshal(item))

text(item, key, fallback) := value if {
	value := item[key]
	is_string(value)
	value != ""
} else := fallback
