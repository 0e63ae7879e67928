package remit.gate.worker

import data.remit.lib

# METADATA
# title: The verdict does not depend on where remit runs
# description: >-
#   A workspace or a sandbox setting uses a variable or a relative path. remit resolved it from its own
#   environment and working directory, which may not be the Gateway's.
# custom:
#   id: verdict-portable
#   code: config.ambient
#   stage: confinement
#   step: 13
#   fix: Use absolute paths, and define variables in the state directory's `.env`; or run remit as the Gateway is run.
warn contains lib.reason(rego.metadata.rule(), message) if {
	confined
	not input.starting
	input.config.ambient != []
	sources := lib.listed(input.config.ambient)
	message := sprintf("the verdict rests on %s as remit sees it, which the Gateway may not", [sources])
}

# METADATA
# title: The Gateway would load no new hook from the workspace
# description: >-
#   At its start the Gateway loads the hooks in its default workspace whose key is enabled, and a hook chooses
#   its own key. One that is there already is refused as `path.protected`.
# custom:
#   id: no-workspace-hooks
#   code: path.workspace_hooks
#   stage: confinement
#   step: 206
#   fix: Give confined work to an agent with another workspace, or switch `hooks.internal` off.
warn contains lib.reason(rego.metadata.rule(), message) if {
	confined
	input.agent.hookKeys != []
	message := sprintf("the Gateway would run a hook that the worker leaves in %s/hooks under the key %s", [
		input.agent.workspace,
		input.agent.hookKeys[0],
	])
}
