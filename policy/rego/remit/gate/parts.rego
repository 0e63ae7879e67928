# Which parts of the gate are asked about a card, and with what.
package remit.gate

import data.remit.gate.approval
import data.remit.gate.card
import data.remit.gate.container
import data.remit.gate.dispatch
import data.remit.gate.engine
import data.remit.gate.folder
import data.remit.gate.grants
import data.remit.gate.kernel
import data.remit.gate.standing
import data.remit.gate.worker

# It is undefined if a part that is asked gives no answer.
answers := [
	card.answer,
	standing.answer,
	dispatch_answer,
	grants_answer,
	approval_answer,
	worker_answer,
	kernel_answer,
	folder_answer,
	engine_answer,
	container_answer,
]

unasked := {"deny": set(), "warn": set(), "stages": set(), "cwd": ""}

readable if "authority" in standing.stages

dispatch_answer := unasked if {
	not input.dispatch.asked
} else := dispatch.answer

grants_answer := unasked if {
	not readable
} else := unasked if {
	not input.grants.asked
} else := answer if {
	answer := grants.answer with input as worker_facts
}

approval_answer := unasked if {
	not "approval" in grants_answer.stages
} else := answer if {
	answer := approval.answer with input as worker_facts
}

worker_answer := unasked if {
	not readable
} else := answer if {
	answer := worker.answer with input as worker_facts
}

kernel_answer := unasked if {
	not "kernel" in worker_answer.stages
} else := answer if {
	answer := kernel.answer with input as worker_facts
}

worker_facts := object.union(input, {"derived": standing.derived})

folder_answer := unasked if {
	not readable
} else := answer if {
	derived := object.union(worker_answer.derived, {"authority": authority, "target": target})
	answer := folder.answer with input as object.union(input, {"derived": derived})
}

engine_answer := unasked if {
	not "engine" in worker_answer.stages
} else := engine.answer

container_answer := unasked if {
	not "container" in engine_answer.stages
} else := container.answer
