package remit.audit_test

import data.remit.audit

no_standing := {"present": true, "firm": "none", "any": "none", "step": false}

holding(level) := {"firm": level, "any": level}

# An agent's writable bind, which nobody has or had.
plain_change := {
	"holder": "agent", "container": "", "hasAgent": false,
	"kind": "bind", "writable": true, "upperBound": false, "routed": false,
	"then": no_standing, "now": no_standing, "agentThen": no_standing, "agentNow": no_standing,
	"isWorkspace": false, "inWorkspace": false, "inOwnWorkspace": false, "inSandboxes": false,
}

verdict_on(changes) := verdict if {
	entry := object.union_n(array.concat([plain_change], changes))
	verdict := audit.change with input as {"change": entry}
}

a_card := {"holder": "card", "hasAgent": true}

a_sandbox := {"holder": "container", "container": "sandbox", "hasAgent": true, "kind": "mount"}

a_stranger := {"holder": "container", "container": "other", "kind": "mount"}

test_what_is_new if {
	verdict_on([]).gain == "path"
	verdict_on([{"then": holding("read")}]).gain == "write"
	verdict_on([{"then": holding("read"), "writable": false}]).gain == ""
	verdict_on([{"then": holding("write")}]).gain == ""
}

test_a_new_kind_of_step_is_a_gain_whatever_was_held if {
	verdict_on([{"routed": true, "then": holding("write")}]).gain == "route"
	verdict_on([{"routed": true, "then": {"any": "write", "step": true}}]).gain == ""
	verdict_on([{"routed": true, "then": {"step": true}}]).gain == "path"
}

test_an_upper_bound_hides_no_firm_gain if {
	verdict_on([{"then": {"any": "write"}}]).gain == "path"
	verdict_on([{"then": {"any": "write"}, "upperBound": true}]).gain == ""
}

test_a_card_follows_its_agent if {
	verdict_on([a_card, {"agentNow": {"any": "write"}}]).gain == ""
	verdict_on([a_card, {"agentNow": holding("read")}]).gain == "path"
}

test_an_unrestricted_card_is_a_gain_unless_its_agent_has_the_same if {
	open := {"kind": "unrestricted", "agentNow": holding("write")}
	verdict_on([a_card, open, {"agentThen": holding("write")}]).gain == "path"
	verdict_on([a_card, open, {"agentThen": {"any": "write"}}]).gain == ""
}

test_a_card_may_name_its_agents_workspace if {
	root := {"kind": "card_root", "inWorkspace": true}
	verdict_on([a_card, root, {"inOwnWorkspace": true}]).gain == ""
	verdict_on([a_card, root, {"hasAgent": false}]).gain == ""
	verdict_on([a_card, root]).gain == "path"
	verdict_on([a_card, root, {"inOwnWorkspace": true, "kind": "card_worktree"}]).gain == "path"
}

test_a_sandbox_follows_the_config if {
	verdict_on([a_sandbox]).gain == "path"
	causes := [{"routed": true}, {"then": {"present": false}}, {"inSandboxes": true}, {"agentNow": holding("write")}]
	every cause in causes {
		verdict_on([a_sandbox, cause]).gain == ""
		verdict_on([a_stranger, cause]).gain != ""
	}
}

test_any_container_follows_the_agent_that_it_could_instruct_before if {
	verdict_on([a_stranger, {"routed": true, "then": {"step": true}}]).gain == ""
}

test_losses if {
	verdict_on([]).loss
	verdict_on([{"now": holding("read")}]).loss
	verdict_on([{"now": {"present": false}}]).loss
	verdict_on([a_card]).loss
	verdict_on([a_card, {"kind": "card_root"}]).loss
	verdict_on([a_sandbox]).loss
}

test_ordinary_losses if {
	every changes in [
		[{"now": {"any": "write"}}],
		[a_card, {"now": {"present": false}}],
		[a_card, {"agentThen": holding("write")}],
		[a_card, {"kind": "card_root", "isWorkspace": true}],
		[a_sandbox, {"routed": true}],
	] {
		verdict_on(changes).loss == false
	}
}
