package remit.access_test

on_card(change) := {"kind": "worker", "card": object.union(card, change)} if {
	card := {"present": true, "folder": nowhere, "worktree": nowhere, "authority": {"kind": "none"}}
}

open := {"authority": {"kind": "unrestricted", "writable": true}}

test_a_cards_folder_takes_the_place_of_the_workspace if {
	paths(["write"], on_host, on_card({})) == {"write /ws/a agent's workspace"}
	paths(["write"], on_host, on_card({"folder": elsewhere})) == {"write /srv/x workspace"}
	both := on_card(object.union(open, {"folder": elsewhere, "worktree": place("/s/wb", [])}))
	paths(["write"], on_host, both) == {"write /srv/x workspace", "write /s/wb worktree"}
}

test_an_unrestricted_card_names_itself_as_the_cause if {
	"write / unrestricted authority" in paths(["exec"], on_host, on_card(open))
	"write / no sandbox" in paths(["exec"], on_host, on_card({}))
}

test_no_sender_elevates_a_cards_worker if {
	paths(["exec"], {"elevatedFor": ["irc"]}, {}) == {"write / elevated commands"}
	paths(["exec"], {"elevatedFor": ["irc"]}, on_card({})) == {"write /ws/a agent's workspace"}
}

test_a_media_root_in_the_workspace_outlasts_a_cards_folder if {
	agent := object.union(on_host, {"workspace": place("/s", ["a"])})
	paths(["pdf"], agent, on_card({})) == {"read /s agent's workspace"}
	held := paths(["pdf"], agent, on_card({"folder": elsewhere}))
	held == {"write /srv/x workspace", "read /s/media media tools (upper bound)"}
}

test_a_restricted_card_has_no_worktree if {
	card := {"folder": own, "worktree": elsewhere, "authority": {"kind": "restricted", "writable": true}}
	paths(["write"], {}, on_card(card)) == {"write /ws/a workspace"}
}
