package remit.gate.dispatch_test

import data.remit.gate_test.as_admin
import data.remit.gate_test.codes
import data.remit.gate_test.verdict

dispatched(change) := {"dispatch": object.union({"asked": true, "status": "ready", "settledStatus": "ready"}, change)}

admin_codes(change) := codes(object.union(as_admin, dispatched(change)))

test_agent_may_be_judged_but_does_not_dispatch if {
	agent := {"caller": {"kind": "agent", "workspaces": ["/ws/a"], "sandboxMode": "all", "workspaceAccess": "rw"}}
	codes(object.union(agent, dispatched({}))) == ["dispatch.caller"]
	codes(agent) == []
	codes(dispatched({})) == []
	"dispatch" in verdict(dispatched({})).stages
}

test_model_needs_an_admin_and_a_gateway_that_takes_it if {
	codes(dispatched({"model": "p/m"})) == ["dispatch.model"]
	admin_codes({"model": "p/m", "onlyBoards": true}) == ["dispatch.model"]
	admin_codes({"model": "p/m"}) == []
}

test_model_must_be_listed if {
	admin_codes({"model": "p/m", "allowedModels": ["m"]}) == []
	every entry in ["p/*", "p/x/*", "P/X/m"] { admin_codes({"model": "p/x/M", "allowedModels": ["q/r", entry]}) == [] }
	every entry in ["pq/*", "x/m", "m", "p", "*"] {
		admin_codes({"model": "p/x/m", "allowedModels": [entry]}) == ["dispatch.model"]
	}
}

test_status_that_cannot_start if {
	every change in [
		{"archived": true},
		{"settledStatus": "scheduled"},
		{"settledStatus": "todo", "hasParents": true},
		{"status": "todo", "onlyBoards": true},
	] {
		admin_codes(change) == ["dispatch.status"]
	}
}

test_status_that_can_start if {
	admin_codes({"status": "todo", "settledStatus": "todo"}) == []
	admin_codes({"status": "todo", "hasParents": true}) == []
	admin_codes({"onlyBoards": true}) == []
}

test_damaged_card_has_no_status_to_judge if {
	admin_codes({"damage": "torn", "settledStatus": ""}) == ["dispatch.damaged"]
}
