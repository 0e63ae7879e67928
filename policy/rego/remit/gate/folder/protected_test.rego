package remit.gate.folder_test

import data.remit.gate_test.codes
import data.remit.gate_test.warnings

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

touching(path, item) := object.union(living_in(path), {"exposure": {"selected": true, "protected": [item]}})

test_selected_paths_count_but_for_their_ordinary_places if {
	run := {"path": "/run", "what": "a system folder"}
	ordinary := {"host": {"except": [{"path": "/run", "folder": "/run/media"}]}}
	every path in ["/run", "/run/lock", "/run/media"] {
		codes(object.union(touching(path, run), ordinary)) == ["path.protected"]
	}
	every path in ["/run/media/disk", "/runs"] {
		codes(object.union(touching(path, run), ordinary)) == []
	}
}

test_an_alias_of_the_workspace_is_writable_too if {
	change := touching("/ws/a", {"path": "/state/remit", "what": "remit's own files"})
	codes(change) == []
	codes(object.union(change, {"exposure": {"aliases": ["/state"]}})) == ["path.protected"]
}

test_workspace_from_which_hooks_load_is_warned_of if {
	warnings({"agent": {"hookKeys": ["boot-md"]}}) == ["path.workspace_hooks"]
}
