package remit.gate.worker

import data.remit.access
import data.remit.lib

# Replaces the sandbox's allow list with the confined tools that it lets through today, and the
# required ones. OpenClaw rejects allow beside alsoAllow, so that is emptied first.
confine_sandbox_list := [change |
	some layer in input.tools.layers
	layer.name == "sandbox"
	kept := [name |
		some name in array.concat(layer.allow, safe_tools)
		name in safe_tools
		passes(layer, name)
		asked_for(layer, name)
	]
	emptied := [change | layer.extends.entries != []; some change in lib.setting(layer.extends.key, [], [])]
	replaced := lib.setting(layer.admits.key, [], lib.unique(array.concat(kept, required_tools)))
	some change in array.concat(emptied, replaced)
]

# Workboard's tools are optional, so a list that is empty does not let them through.
asked_for(layer, _) if layer.allow != []

asked_for(_, name) if not name in input.tools.workboard

admit_required(layer) := [] if {
	every name in required_tools { access.admits(layer.allow, access.by_name(name)) }
} else := confine_sandbox_list if {
	layer.name == "sandbox"
	layer.admits.key != []
} else := lib.setting(layer.admits.key, [], lib.unique(array.concat(layer.admits.entries, required_tools))) if {
	layer.admits.key != []
}

denies(entries, name) if access.listed_in(entries, access.at_run_time(input.tools, name))

# What a deny entry becomes once it spares the required tools. It is undefined for a wildcard or a group that
# reaches beyond the Workboard, which cannot be narrowed without allowing more.
spare_required(entry) := [entry] if {
	every name in required_tools { not denies([lower(trim_space(entry))], name) }
} else := [name |
	some name in input.tools.workboard
	not name in required_tools
	denies([lower(trim_space(entry))], name)
] if {
	startswith(lower(trim_space(entry)), "workboard")
}

undeny_required(layer) := [] if {
	every name in required_tools { not denies(layer.deny, name) }
} else := lib.setting(layer.denies.key, [], kept) if {
	layer.denies.key != []
	every entry in layer.denies.entries { spare_required(entry) }
	kept := lib.unique([name | some entry in layer.denies.entries; some name in spare_required(entry)])
}

# All of the changes or none: a part would not cure the reason.
default allow_required_tools := []

allow_required_tools := [change | some cure in cures; some change in cure] if {
	cures := [array.concat(admit_required(layer), undeny_required(layer)) | some layer in blocking_layers]
	count(cures) == count(blocking_layers)
}
