# METADATA
# description: The part of the gate on the worker's settings, which the cards of one agent mostly share.
package remit.gate.worker

answer := {"deny": deny, "warn": warn, "stages": stages}

confined := input.derived.confined

stages contains "engine" if {
	confined
	input.derived.sandboxed
	backend_confines
}
