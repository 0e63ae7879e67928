# Which ways past the grants a call takes.
package remit.call

import data.remit.access

taken_exits := {"javascript"} if {
	host_script
} else := {"unknown" | not access.is_remote(input.run.unbounded, input.call.tool)} if {
	input.call.entry.name == ""
} else := named_exits | {kind | some kind in access.exits_of_every_call(input.call.entry); is_open(kind)}

lacking[exit.kind] := exit.lacks if some exit in input.run.unbounded.exits

is_open(kind) if kind in access.constant_exits

is_open(kind) if lacking[kind]

is_open("tree") if {
	hooked := [given | some given in input.held; not given.kind in access.unhooked_kinds]
	some file in input.call.files
	file.opened
	some given in hooked
	some hidden in given.except
	hidden != file.path
	access.covers(file.path, hidden)
	not access.holds(hooked, hidden, false)
}

# Those that it takes by what it names.
named_exits contains exit.kind if {
	some option in input.call.options
	some exit in input.call.entry.exits
	option.param == exit.param
	option.text != ""
	fits_action(exit)
	fits_value(exit, option.text)
	leads_out(exit.kind, option)
}

# A sender who may use elevated commands gets them by default, unless the call says true or false, and not as a text.
named_exits contains "elevation" if {
	is_open("elevation")
	some exit in input.call.entry.exits
	exit.kind == "elevation"
	not exit.param in {option.param | some option in input.call.options; option.type == "boolean"}
}

# The judge of delegation tells whether a harness may be asked.
named_exits contains "harness" if {
	some target in escalating
	target.route == "harness"
}

fits_action(exit) if exit.actions == []

fits_action(exit) if {
	some option in input.call.options
	option.param == "action"
	lower(option.text) in exit.actions
}

fits_value(exit, text) if {
	exit.only == ""
	not is_like(exit.unless, text)
}

fits_value(exit, text) if is_like(exit.only, text)

is_like(pattern, text) if regex.match(sprintf(`(?is)^(%s)$`, [pattern]), text)

leads_out(kind, _) if {
	kind != "elevation"
	is_open(kind)
}

leads_out("stored_job", option) if option.runsCode

leads_out("model", option) if {
	some id in option.runtimes
	access.works_on_host({"id": id})
}

# A browser drops spaces and control characters from an address. A text with no scheme is only a pattern to wait for.
leads_out("address", option) if {
	address := regex.replace(option.text, `[\x00-\x20]`, "")
	is_like(`[a-z][a-z0-9+.-]*:.*`, address)
	not is_like(`https?:.*|about:blank`, address)
}
