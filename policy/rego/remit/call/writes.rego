# Where a call could write if it goes ahead, which says what it needs a checkpoint of.
package remit.call

default writes := ""

writes := "files" if {
	input.call.class == "write"
} else := "anywhere" if {
	writes_anywhere
} else := "sandbox" if {
	input.call.class == "shell"
}

writes_anywhere if host_script

writes_anywhere if input.call.class == "host"

writes_anywhere if {
	input.call.class == "shell"
	not stays_in_sandbox
}

# A bound agent's tool that takes no exit works on another machine.
writes_anywhere if {
	input.call.tool != ""
	input.call.class == ""
	not takes_no_exit
}

stays_in_sandbox if {
	input.run.sandboxed
	not input.run.shellRoams
	not takes_an_exit
}

takes_no_exit if count(refused_exits) == 0

takes_an_exit if count(refused_exits) > 0
