# METADATA
# description: The part of the gate on the cards of an agent that is on the sandbox back end remit.
package remit.gate.kernel

import data.remit.lib

answer := {"deny": deny, "warn": set(), "stages": set()}

run(words) := sprintf("`%s %s`", [lib.program.remit, words])

# An id that a shell would have to be given in quotes is none that OpenClaw made.
default card := "CARD"

card := input.card.id if regex.match(`^\w[\w-]*$`, input.card.id)

default restriction := "this card is not one"

restriction := "this caller would restrict the card" if input.card.authority.kind == "unrestricted"

staying := sprintf("Dispatch as operator.admin, with %s", [run("workboard dispatch --admin")]) if {
	input.card.authority.kind == "unrestricted"
} else := sprintf("Make unrestricted cards with %s, and dispatch as operator.admin", [creating]) if {
	card == "scratch"
	creating := run(sprintf("workboard create TITLE --agent %s", [input.agent.id]))
} else := sprintf("Make the card unrestricted with %s, and dispatch as operator.admin", [resetting]) if {
	resetting := run(sprintf("workboard update %s --reset-authority --as operator.admin", [card]))
}

choice := concat(" ", [
	sprintf("%s: the kernel then holds the worker to its agent's grants.", [staying]),
	"Or use Docker, where the agent has only its workspace and a few tools:",
	sprintf("run %s,", [run(sprintf("confine %s --undo", [input.agent.id]))]),
	sprintf("then %s.", [run(sprintf("check --agent %s --apply", [input.agent.id]))]),
])

# METADATA
# title: A card of an agent that the kernel holds is unrestricted
# description: >-
#   OpenClaw starts a restricted card only in Docker or Podman. On the back end `remit`, an unrestricted card that an
#   admin dispatches gets no more than its agent's grants. The rules about containers are not applied to such an agent,
#   and no change of the config is offered.
# custom:
#   id: kernel-card-unrestricted
#   code: sandbox.backend
#   stage: kernel
#   step: 19
#   fix: Make the card unrestricted and dispatch it as operator.admin, or move the agent to Docker.
deny contains object.union(lib.reason(rego.metadata.rule(), message), {"fix": choice}) if {
	not input.derived.authority.unrestricted
	message := sprintf(
		"agent %s is on the back end remit, where OpenClaw starts only unrestricted cards, and %s",
		[input.agent.id, restriction],
	)
}
