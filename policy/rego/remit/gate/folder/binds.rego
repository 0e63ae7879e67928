package remit.gate.folder

import data.remit.lib

bind_faults[bind.spec] contains "is not of the form source:target[:options]" if {
	some bind in input.sandbox.binds
	bind.source == ""
}

bind_faults[bind.spec] contains sprintf("covers the reserved %s", [reserved]) if {
	some bind in input.sandbox.binds
	reserved := lib.reserved_target(bind)
}

bind_faults[bind.spec] contains sprintf("reaches %s, outside the workspace", [source]) if {
	some bind in input.sandbox.binds
	some source in ({bind.source, bind.resolved} - {""})
	not lib.within(target, source)
}

bind_faults[bind.spec] contains sprintf("touches the blocked %s", [blocked]) if {
	some bind in input.sandbox.binds
	some source in ({bind.source, bind.resolved} - {""})
	some blocked in input.host.blocked
	lib.overlap(blocked, source)
}

drop_unsafe_binds := [change |
	some list in input.sandbox.bindLists
	kept := [spec | some spec in list.entries; not bind_faults[spec]]
	kept != list.entries
	some change in lib.setting(list.key, [], kept)
]

# METADATA
# title: Every bind stays inside the workspace
# description: >-
#   A bind's source, as written and after symlinks, must lie in the workspace and clear of system and
#   credential folders. Its target must not be `/workspace` or `/agent` or below them.
# custom:
#   id: binds-inside-workspace
#   code: sandbox.unsafe_config
#   stage: confinement
#   step: 193
#   blocksSandbox: true
#   fix: Remove the bind, or move its source into the workspace.
deny contains lib.curable(rego.metadata.rule(), message, drop_unsafe_binds) if {
	confined
	some spec, faults in bind_faults
	message := sprintf("the bind %s %s", [spec, concat(" and ", array.slice(sort(faults), 0, 3))])
}
