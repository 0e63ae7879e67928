package custom.call.no_push_test

import data.custom.call.no_push

denials(command) := count(found) if {
	found := no_push.deny with input as {"call": {"command": command}}
}

test_a_commit_passes if denials("git commit -m Fix && echo push") == 0

test_a_push_is_refused if denials("git -C site push origin main") == 1
