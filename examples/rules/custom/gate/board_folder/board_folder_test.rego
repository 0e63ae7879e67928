package custom.gate.board_folder_test

import data.custom.gate.board_folder
import data.remit.fixture

denials(change) := count(found) if {
	facts := object.union(fixture.sound, change)
	found := board_folder.deny with input as facts
}

billing(path) := {"card": {"board": "billing", "workspace": {"path": path}}}

test_other_boards_are_left_alone if denials({}) == 0

test_folder_below_passes if denials(billing("/srv/billing/api")) == 0

test_lookalike_folder_is_denied if denials(billing("/srv/billing-old")) == 1

test_unrestricted_worker_is_denied if {
	unrestricted := {"caller": {"kind": "operator.admin"}, "card": {"authority": {"kind": "unrestricted"}}}
	denials(object.union(billing("/srv/billing"), unrestricted)) == 1
}
