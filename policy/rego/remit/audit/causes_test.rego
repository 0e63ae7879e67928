package remit.audit_test

import data.remit.audit

summary_of(change) := sort(items) if {
	facts := object.union(sound, change)
	items := audit.summary with input as facts
}

step_to_b(id, step) := {
	"from": {"kind": "agent", "id": id}, "to": {"kind": "agent", "id": "b"},
	"workers": false, "path": "/", "writable": true,
	"step": object.union({"kind": "card_text", "hub": "cards", "by": "x", "fix": "Cut.", "setting": "tools"}, step),
}

old_container(id, change) := object.union_n([container, {"id": id, "hash": "old"}, change])

test_steps_with_one_cut_are_one_finding if {
	reads := object.union(step_to_b("a", {"by": "w"}), {"path": "/srv", "writable": false})
	[item] := summary_of({"escalations": [reads, step_to_b("a", {})]})
	item.message == "agent a could have agent b write / for it, by w, x"
	item.fix == "Add w, x to `tools.deny` of agent a."
	item.path == ""
	count(item.parts) == 2

	[only_reads] := summary_of({"escalations": [reads, object.union(reads, {"step": {"by": "v"}})]})
	only_reads.path == "/srv"
}

test_other_cuts_and_other_holders_stay_apart if {
	count(summary_of({"escalations": [step_to_b("a", {}), step_to_b("c", {})]})) == 2
	count(summary_of({"escalations": [step_to_b("a", {}), step_to_b("a", {"setting": "subagents.allowAgents"})]})) == 2
}

test_each_bind_has_its_cut if {
	edges := [step_to_b("a", {"by": fix, "fix": fix, "setting": "sandbox.docker.binds"}) | some fix in ["One.", "Two."]]
	summary_of({"escalations": edges})[0].fix == "One. Two."
}

test_a_crowd_of_senders_is_one_setting if {
	edges := [step_to_b(id, {"kind": "send"}) | some id in ["p", "q", "r", "s"]]
	[item] := summary_of({"escalations": edges})
	item.subject.kind == "config"
	count(summary_of({"escalations": array.slice(edges, 0, 3)})) == 3
}

test_a_step_through_ones_own_agent_is_that_agents_step if {
	relay := step_to_b("a", {"kind": "instructions", "hub": "instructions a", "setting": "workspace"})
	[item] := summary_of({"escalations": [relay, step_to_b("a", {})]})
	item.fix == "Cut."
	count(summary_of({"escalations": [relay]})) == 1
	count(summary_of({"escalations": [object.union(relay, {"to": relay.from}), step_to_b("a", {})]})) == 2
}

test_no_cut_takes_a_workspace if {
	every step in [
		{"kind": "instructions", "hub": "instructions a"},
		{"kind": "instructions", "hub": "instructions b"},
		{"kind": "skills", "hub": "skills"},
	] {
		audit.cut(step_to_b("a", object.union(step, {"setting": "workspace"}))) != "Cut."
		audit.cut(step_to_b("a", object.union(step, {"setting": "sandbox.docker.binds"}))) == "Cut."
	}
}

test_old_containers_are_their_agents_changed_setting if {
	change := {"network": "bridge", "settings": [{"name": "network", "live": "bridge", "expected": "none"}]}
	[item] := summary_of({"containers": [old_container("1", change), old_container("2", change)]})
	item.subject == {"kind": "agent", "id": "a"}
	item.message == "the sandbox settings of agent a have changed (network), and 2 containers still have the old ones"
	count(item.parts) == 4
	[single] := summary_of({"containers": [old_container("1", {})]})
	single.subject.kind == "container"
}

test_nothing_is_said_of_workers_that_cannot_start if {
	by_worker := {"escalations": [object.union(step_to_b("a", {}), {"workers": true})], "plugin": {"mode": "observe"}}
	count(summary_of(by_worker)) == 2
	summary_of(object.union(by_worker, {"config": {"workboard": "off"}})) == []
	summary_of({"config": {"workboard": "unused"}, "plugin": {"state": "absent"}}) == []
}
