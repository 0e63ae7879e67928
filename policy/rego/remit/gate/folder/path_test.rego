package remit.gate.folder_test

import data.remit.gate_test.as_admin
import data.remit.gate_test.codes
import data.remit.gate_test.stored
import data.remit.gate_test.unrestricted
import data.remit.gate_test.verdict

card_in(path) := {"card": {"workspace": {"source": path, "path": path}}, "git": {"root": "", "pointers": []}}

living_in(path) := object.union_n([card_in(path), as_admin, {
	"agent": {"workspace": path},
	"card": {"authority": {"roots": [path]}},
	"sandbox": {"binds": []},
}])

test_folder_outside_the_authority if "path.outside" in codes(card_in("/ws/ab"))

test_folder_below_a_root if codes(card_in("/ws/a/data")) == ["path.not_root"]

test_agent_workspace_must_be_a_root if {
	codes(object.union(as_admin, stored({"roots": ["/ws"]}))) == ["path.not_root"]
	scratch := {"card": {"workspace": {"kind": "scratch", "path": ""}, "authority": {"roots": ["/ws/b"]}}}
	codes(scratch) == ["path.not_root"]
}

test_host_card_needs_an_absolute_path if {
	codes({"card": {"workspace": {"source": "", "path": "", "absolute": false}}}) == ["path.invalid"]
	codes(object.union(unrestricted, {"card": {"workspace": {"source": "a", "absolute": false}}})) == ["path.invalid"]
}

test_unrestricted_worker_gets_a_folder_only_from_a_dir_card if {
	verdict(unrestricted).cwd == "/ws/a"
	verdict(object.union(unrestricted, {"card": {"workspace": {"kind": "worktree"}}})).cwd == ""
	verdict(object.union(unrestricted, {"card": {"workspace": {"kind": "scratch"}}})).cwd == ""
}

test_folder_that_lost_bytes_is_refused if {
	codes(living_in("/ws/caf\ufffd")) == ["path.invalid"]
	codes(living_in("/ws/café")) == []
}
