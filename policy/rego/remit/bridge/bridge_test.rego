package remit.bridge_test

import data.remit.bridge

test_the_host_runs_a_hook_in_any_checkout if {
	bridge.host_runs with input as {"path": "/ws/a/b/.git/hooks/pre-commit"}
	not bridge.host_runs with input as {"path": "/ws/a/b/hooks/pre-commit"}
}
