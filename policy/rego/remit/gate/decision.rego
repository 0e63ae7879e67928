# METADATA
# title: The dispatch gate
# description: Decides whether a Workboard card may start a worker.
# schemas:
#   - input: schema.gate.data
package remit.gate

import data.remit.access
import data.remit.lib

# METADATA
# description: The verdict, with every reason for it.
# entrypoint: true
decision := {
	"allow": allow,
	"authority": authority,
	"caller": caller_authority,
	"cwd": cwd,
	"reasons": lib.ordered(deny),
	"warnings": lib.ordered(warn),
	"stages": stages,
} if {
	well_formed
} else := {
	"allow": false,
	"authority": access.nothing,
	"caller": access.nothing,
	"cwd": "",
	"reasons": lib.ordered(malformed),
	"warnings": [],
	"stages": [],
}

# METADATA
# description: Which costly facts the verdict depends on.
# entrypoint: true
needs := {"folder": confined_folder, "engine": engine_needed}

default allow := false

allow if {
	well_formed
	"authority" in stages
	count(deny) == 0
}

# A rule that reads a missing key does not fire, so the shape is proved before any rule counts.
well_formed if {
	fits_schema
	input.version == 1
}

default fits_schema := false

fits_schema if json.match_schema(input, data.remit.schema.gate)[0] == true

# METADATA
# title: The facts are complete
# description: >-
#   The policy's input must match its schema and version. A missing fact would otherwise silence the
#   rule that reads it.
# custom:
#   id: facts-complete
#   code: input.invalid
#   stage: input
#   step: 0
#   fix: Build the input with the same version of remit as the policy.
malformed contains lib.reason(rego.metadata.rule(), "the facts do not match version 1 of the policy's input") if {
	not well_formed
}

stages contains "input"

stages contains "dispatch" if input.dispatch.asked

stages contains "authority" if readable

stages contains "confinement" if confined

stages contains "engine" if engine_needed

stages contains "container" if container_exists
