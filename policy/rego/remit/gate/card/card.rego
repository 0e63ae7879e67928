# METADATA
# description: The part of the gate that sees the whole card, and whether the installation can be judged at all.
package remit.gate.card

import data.remit.lib

answer := {"deny": deny, "warn": warn, "stages": {"input"}, "target": target}

# The folder in which the worker would run.
target := input.card.workspace.path if {
	lib.names_folder(input.card.workspace)
} else := input.agent.workspace
