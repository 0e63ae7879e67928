# METADATA
# description: The operator's findings, in the shape of the built-in ones.
package remit.review

import data.remit.verdict

# METADATA
# description: What the operator's rules add to an audit.
# entrypoint: true
added contains finding(name, item) if {
	some name
	item := data.custom.audit[name].findings[_]
}

finding(name, item) := {
	"code": verdict.text(item, "code", concat("", ["custom.", name])),
	"severity": severity(verdict.text(item, "severity", "warning")),
	"subject": subject(item),
	"path": verdict.text(item, "path", ""),
	"message": verdict.message(item),
	"fix": verdict.text(item, "fix", sprintf("See the rule custom.audit.%s.", [name])),
}

# A misspelt severity must not slip under --fail-on.
severity(given) := given if {
	given in {"info", "warning"}
} else := "error"

default subject(_) := {"kind": "config", "id": "config"}

subject(item) := {"kind": item.subject.kind, "id": item.subject.id} if {
	item.subject.kind in {"card", "agent", "board", "container", "config"}
	is_string(item.subject.id)
}
