package remit.lib

# Whether a card's workspace is a folder of the host, and not a scratch one.
on_host(workspace) if not workspace.kind in {"none", "scratch"}

names_folder(workspace) if {
	on_host(workspace)
	workspace.path != ""
}
