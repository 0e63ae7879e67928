package custom.call.read_only_test

import data.custom.call.read_only

denials(labels, class) := count(found) if {
	found := read_only.deny with input as {"began": {"labels": labels}, "call": {"tool": "t", "class": class}}
}

test_reading_passes if denials(["read-only"], "read") == 0

test_writing_passes_without_the_label if denials([], "write") == 0

test_writing_is_refused if denials(["read-only"], "write") == 1
