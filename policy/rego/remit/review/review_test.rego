package remit.review_test

import data.remit.review

only(item) := finding if {
	added := review.added with data.custom.audit as {"mine": {"findings": [item]}}
	some finding in added
}

test_text_becomes_a_warning_about_the_config if {
	finding := only("look here")
	[finding.code, finding.severity, finding.message] == ["custom.mine", "warning", "look here"]
	finding.subject.kind == "config"
}

test_given_fields_are_kept if {
	card := {"kind": "card", "id": "1"}
	item := {"code": "c", "severity": "info", "subject": card, "path": "/p", "message": "m", "fix": "f"}
	only(item) == item
}

test_unknown_severity_is_an_error if only({"message": "m", "severity": "hihg"}).severity == "error"
