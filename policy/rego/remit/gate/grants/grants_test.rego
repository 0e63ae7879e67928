package remit.gate.grants_test

import data.remit.gate_test.codes
import data.remit.gate_test.unrestricted
import data.remit.gate_test.verdict
import data.remit.gate_test.warnings

place(path) := {
	"path": path, "stored": "", "absolute": false, "symlinked": false,
	"inWorkspaceOf": [], "aboveWorkspaceOf": [], "sensitive": [],
}

entry := {
	"problem": "", "listed": true, "host": false, "network": false, "requireApproval": false,
	"read": [], "write": [], "mayAsk": [],
}

# An unrestricted card in /srv/a b, whose agent has an entry with these changes.
granted(own, shared) := object.union(unrestricted, {"grants": {
	"asked": true, "folder": "/srv/a b", "folderWord": "'/srv/a b'", "cardWord": "c1",
	"agent": {"id": "a", "workspace": place("/ws/a"), "cwd": place(""), "grants": object.union(entry, own)},
	"shared": object.union(
		{"never": [], "protected": [], "stateDir": "/state", "root": place("/"), "media": place("/state/media")},
		shared,
	),
}})

advises(change, command) if contains(verdict(change).reasons[0].fix, command)

test_a_folder_that_is_not_granted_is_denied_with_its_line if {
	codes(granted({}, {})) == ["path.ungranted"]
	advises(granted({}, {}), "`remit grant a --write '/srv/a b' --for 2h`")
	codes(granted({"write": [place("/srv")]}, {})) == []
	warnings(granted({"write": [place("/srv")]}, {})) == []
	codes(granted({"host": true}, {})) == []
}

test_the_longest_path_decides if {
	codes(granted({"write": [place("/srv")]}, {"never": ["/srv/a b"]})) == ["path.ungranted"]
	codes(granted({"write": [place("/srv/a b")]}, {"never": ["/srv/a b"]})) == []
}

test_an_agent_with_no_entry_keeps_what_it_had if {
	advises(granted({"listed": false}, {"never": ["/srv"]}), "'/srv/a b' --keep --for 2h`")
	codes(granted({"listed": false}, {"never": ["/other"]})) == []
}

test_only_reading_is_asked_for_where_the_worker_could_not_write if {
	secret := {"path": "/srv", "kind": "secret", "what": "keys", "except": []}
	advises(granted({}, {"protected": [secret]}), "remit grant a --read ")
	reading := {"grants": granted({}, {}).grants, "card": {"authority": {"writable": false}}}
	some reason in verdict(reading).reasons
	contains(reason.fix, "remit grant a --read ")
}

test_a_restricted_card_is_held_to_them_too if advises({"grants": granted({}, {}).grants}, "remit grant a --write ")

test_a_folder_that_may_only_be_read_warns if {
	codes(granted({"read": [place("/srv")]}, {})) == []
	warnings(granted({"read": [place("/srv")]}, {})) == ["path.read_only"]
}

test_a_mistake_only_warns if {
	codes(granted({"problem": "line 3"}, {})) == []
	warnings(granted({"problem": "line 3"}, {})) == ["grants.invalid"]
}

test_no_folder_needs_no_grant if codes(object.union(granted({}, {}), {"grants": {"folder": ""}})) == []

on_kernel(own) := object.union(granted(own, {}), {"grants": {"kernel": true}})

test_the_kernel_gives_only_what_an_entry_does if {
	codes(on_kernel({"write": [place("/srv")]})) == []
	codes(on_kernel({"read": [place("/srv")]})) == ["path.ungranted"]
	warnings(on_kernel({"read": [place("/srv")]})) == []
	codes(on_kernel({"host": true})) == ["path.ungranted"]
	advises(on_kernel({"listed": false}), "grant the folder with `remit grant a --write '/srv/a b' --for 2h`")
	codes(on_kernel({"problem": "line 3"})) == []
}
