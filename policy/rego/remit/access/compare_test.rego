package remit.access_test

import data.remit.access

reading(path, except) := {"path": path, "writable": false, "except": except}

writing(path, except) := {"path": path, "writable": true, "except": except}

test_a_folder_covers_what_is_in_it if {
	access.reaches_no_more(set(), set())
	access.reaches_no_more({reading("/h/a", []), writing("/h/b", [])}, {writing("/h", [])})
	access.reaches_no_more({writing("C:/h", [])}, {writing("/", [])})
	not access.reaches_no_more({reading("/ha", [])}, {writing("/h", [])})
	not access.reaches_no_more({writing("/h/a", [])}, {reading("/h", [])})
	not access.reaches_no_more({reading("/h", [])}, {writing("/h/a", [])})
}

test_an_exception_counts_on_both_sides if {
	outer := {writing("/h", ["/h/p"])}
	access.reaches_no_more({writing("/h", ["/h/p", "/h/q"])}, outer)
	access.reaches_no_more({writing("/h/pq", [])}, outer)
	not access.reaches_no_more({reading("/h", [])}, outer)
	not access.reaches_no_more({reading("/h/p/x", [])}, outer)
	not access.reaches_no_more({writing("/h", ["/h/p/x"])}, outer)
}

test_another_entry_may_give_what_one_excepts if {
	outer := {writing("/h", ["/h/p"]), reading("/h/p", ["/h/p/k"])}
	access.reaches_no_more({reading("/h", ["/h/p/k"])}, outer)
	not access.reaches_no_more({reading("/h", [])}, outer)
	not access.reaches_no_more({writing("/h", ["/h/p/k"])}, outer)
	access.reaches_no_more({writing("/", ["/etc"]), reading("/", [])}, {writing("/", ["/etc"]), reading("/", [])})
}
