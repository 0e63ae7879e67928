# METADATA
# description: The part of the gate on a container that exists. It is asked at the stage "container".
package remit.gate.container

answer := {"deny": deny, "warn": warn, "stages": set()}
