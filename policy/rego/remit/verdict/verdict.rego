# METADATA
# description: The gate's decision with the operator's denials added. They can only take an allow away.
package remit.verdict

import data.remit.gate

# METADATA
# description: What remit answers, and what to ask a stock OPA for.
# entrypoint: true
decision := object.union(gate.decision, {
	"allow": {gate.decision.allow, added == []} == {true},
	"reasons": array.concat(gate.decision.reasons, added),
})

# Facts that could not be gathered are already a denial, and would only add noise.
added := sort({reason(name, denial) |
	"authority" in gate.decision.stages
	some name
	denial := data.custom.gate[name].deny[_]
})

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
