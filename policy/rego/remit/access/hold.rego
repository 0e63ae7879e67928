# Whether the kernel holds a session, and to what.
package remit.access

# METADATA
# description: What holds the session that the input describes. It is empty unless the kernel does.
# entrypoint: true
default hold := {}

hold := {
	"kind": "kernel",
	"paths": {flattened(given) | some given in asked_paths; not given.upperBound},
	"network": networked(input.agent),
} if {
	kernel_holds(asked, asked_paths)
	every stored in input.agent.sessions {
		stored.sandboxMode != "off"
	}
}

kernel_holds(actor, held) if {
	actor.sandboxed
	on_kernel(actor.agent.sandbox)
	{given.kind | some given in held; is_whole_host(given)} - {"code_mode"} == set() # that has a finding of its own
}

is_whole_host(given) if {
	given.place.path == "/"
	given.except == []
}
