package remit.gate_test

aimed_at(path) := {"card": {"workspace": {"source": path, "path": path}}, "git": {"root": "", "pointers": []}}

living_in(path) := object.union_n([aimed_at(path), as_admin, {
	"agent": {"workspace": path},
	"card": {"authority": {"roots": [path]}},
	"sandbox": {"binds": []},
}])

test_folder_outside_the_authority if "path.outside" in codes(aimed_at("/ws/ab"))

test_folder_below_a_root if codes(aimed_at("/ws/a/data")) == ["path.not_root"]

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

test_workspace_may_not_hold_what_confines_it if {
	every path in ["/state", "/state/remit", "/state/remit/policy", "/home/u", "/etc", "/"] {
		codes(living_in(path)) == ["path.protected"]
	}
	every path in ["/state/workspace", "/home/u/work"] {
		codes(living_in(path)) == []
	}
}

test_only_a_writable_bind_exposes_a_protected_path if {
	bind := {"spec": "/state:/s", "source": "/state", "resolved": "/state", "target": "/s", "writable": true}
	"path.protected" in codes({"sandbox": {"binds": [bind]}})
	not "path.protected" in codes({"sandbox": {"binds": [object.union(bind, {"writable": false})]}})
}
