# METADATA
# description: The part of the gate on the container engine. It is asked at the stage "engine".
package remit.gate.engine

answer := {"deny": deny, "warn": warn, "stages": stages}

answered if {
	input.engine.state == "answered"
	input.container.state in {"absent", "running", "stopped"}
}

stages contains "container" if {
	answered
	input.container.state != "absent"
}
