package remit.audit

import data.remit.lib

workers_may_start if input.config.workboard != "off"

binds_agents if count(input.plugin.bound) > 0

plugin_matters if workers_may_start

plugin_matters if binds_agents

plugin_needed if input.config.workboard == "on"

plugin_needed if binds_agents

# What follows when the plugin is not asked, given the words for a card. With no card in use, only grants are at stake.
unguarded(of_cards) := of_cards if {
	not binds_agents
} else := concat(" and ", [of_cards, of_grants]) if {
	input.config.workboard == "on"
} else := of_grants

default of_grants := "the grants do not hold"

of_grants := "the grants hold only commands and file tools" if only_kernel_holds(input.plugin.bound)

default unproved := "a card that remit denies could run"

unproved := "nothing proves that the Gateway asks remit" if binds_agents

observing if input.plugin.mode == "observe"

observing if input.plugin.configuredMode == "observe"

plugin_doubts contains doubt if some doubt in input.plugin.doubts

plugin_doubts contains "the Gateway applies other rules than this audit" if {
	input.plugin.policyDigest != input.plugin.expectedPolicyDigest
}

# METADATA
# title: The gate plugin is not installed
# description: >-
#   Workboard or a grants file is in use. Without the plugin, the Gateway starts workers and runs tools without asking
#   remit.
# custom:
#   id: plugin-absent
#   code: plugin.absent
#   severity: warning
#   setting: plugins.entries.remit
#   fix: Run `remit plugin install`.
findings contains about_config(rego.metadata.rule(), message) if {
	input.plugin.state == "absent"
	plugin_needed
	message := sprintf("the plugin is not installed, so %s", [unguarded("a denied card could run")])
}

# METADATA
# title: The config turns the gate plugin off
# description: With this config, a Gateway asks remit about no card and no call, now or once it has reloaded.
# custom:
#   id: plugin-disabled
#   code: plugin.disabled
#   severity: error
#   setting: plugins.entries.remit
#   fix: Run `remit plugin install`, and undo any of these settings that it leaves.
findings contains covering(about_config(rego.metadata.rule(), message), input.plugin.disabledBy) if {
	count(input.plugin.disabledBy) > 0
	message := sprintf("%s: %s", [unguarded("the config lets a denied card run"), concat("; ", input.plugin.disabledBy)])
}

# METADATA
# title: The Gateway could not be asked about the plugin
# description: Only the running Gateway can prove that the hook is registered and gets verdicts.
# custom:
#   id: plugin-unconfirmed
#   code: plugin.not_in_force
#   severity: warning
#   setting: plugins.entries.remit
#   fix: Start the Gateway if it is down, then follow `remit plugin status`.
findings contains covering(about_config(rego.metadata.rule(), message), input.plugin.settings) if {
	plugin_matters
	input.plugin.failure.kind == "unasked"
	not input.grants.asInBaseline
	message := sprintf("%s: %s", [unproved, input.plugin.failure.message])
}

# METADATA
# title: The Gateway runs without the gate plugin
# description: The Gateway has answered, and has not loaded the plugin, or has not registered its hook.
# custom:
#   id: plugin-not-loaded
#   code: plugin.not_loaded
#   severity: error
#   setting: plugins.entries.remit
#   fix: Restart the Gateway. If that does not help, look for remit in its log.
findings contains about_config(rego.metadata.rule(), message) if {
	plugin_matters
	input.plugin.failure.kind == "not loaded"
	count(input.plugin.disabledBy) == 0
	message := sprintf("%s: %s", [unguarded("a card that remit denies would run"), input.plugin.failure.message])
}

# METADATA
# title: The gate plugin gives no verdicts
# description: The Gateway has loaded a plugin that cannot run remit, or that this remit does not know.
# custom:
#   id: plugin-broken
#   code: plugin.broken
#   severity: warning
#   setting: plugins.entries.remit
#   fix: >-
#     Run `remit plugin install --binary BINARY` with the path of this remit. If the finding stays, restart the
#     Gateway.
findings contains covering(about_config(rego.metadata.rule(), failure.message), [failure.kind]) if {
	plugin_matters
	failure := input.plugin.failure
	failure.kind in {"no verdicts", "unknown version"}
}

# METADATA
# title: The gate plugin only observes
# description: In observe mode the plugin records its verdicts and stops nothing.
# custom:
#   id: plugin-observing
#   code: plugin.observing
#   severity: warning
#   setting: plugins.entries.remit.config.mode
#   fix: Set `plugins.entries.remit.config.mode` to `enforce`.
findings contains about_config(rego.metadata.rule(), message) if {
	plugin_matters
	observing
	message := sprintf("the plugin only observes, so %s", [unguarded("a denied card still runs")])
}

# METADATA
# title: The Gateway does not run what was reviewed
# description: The plugin is in force, but with another config or other rules than those on which this review rests.
# custom:
#   id: plugin-out-of-step
#   code: plugin.out_of_step
#   severity: warning
#   setting: plugins.entries.remit
#   fix: Run `remit plugin install --binary BINARY` with the path of this remit, then follow `remit plugin status`.
findings contains covering(about_config(rego.metadata.rule(), message), plugin_doubts) if {
	plugin_matters
	input.plugin.state == "in force"
	count(plugin_doubts) > 0
	message := sprintf("the gate could decide otherwise than reviewed: %s", [concat("; ", sort(plugin_doubts))])
}

# METADATA
# title: An agent's runner does not ask before a run
# description: A harness such as codex or copilot does not call the hook on which the plugin rests.
# custom:
#   id: plugin-skipped
#   code: plugin.skipped
#   severity: warning
#   setting: model
#   fix: Set `agentRuntime.id` to `openclaw` for these models, or give the agent other ones.
findings contains covering(about_agent(rego.metadata.rule(), agent, "", text), runners) if {
	input.config.workboard == "on"
	input.plugin.state != "absent"
	some agent in input.agents
	runners := [sprintf("%s on %s", [runner.model, runner.runtime]) |
		some runner in input.plugin.ungated
		runner.agent == agent.id
	]
	runners != []
	text := sprintf("could run a worker without the gate being asked: %s", [lib.listed(runners)])
}
