package remit.call

import data.remit.access
import data.remit.lib

# METADATA
# title: A bound agent makes no call that remit cannot bound
# description: >-
#   An agent that the grants bind is refused every call of which remit cannot tell what it would touch. Among them are
#   commands on the host or in a sandbox that mounts too much, Code Mode on Node, scheduled commands and scripts, the
#   browser's local addresses, and the tools of MCP servers on the host and of plugins that remit does not know.
# custom:
#   id: call-is-bounded
#   code: call.unconfined
#   step: 7
#   fix: Do the work with your other tools, or tell your operator what you need.
deny contains object.union(reason, {"fix": object.get(next_steps, kind, reason.fix)}) if {
	some kind in refused_exits
	reason := lib.reason(rego.metadata.rule(), sprintf("%s %s", [input.call.tool, access.exit_words[kind]]))
}

# Where the agent can do the same by another call, and so needs no grant.
other_calls := {
	"elevation": "Make the call again with `elevated: false`.",
	"model": "Name another model, or none.",
	"address": "Give an http or https address, or open the file with a file tool.",
	"staged_file": "Give the file's whole path.",
	"shared_skill": "Write a skill of your own, or tell your operator what you want to share.",
	"tree": "Search a folder further down.",
	"pattern": "Give the folder as the path, and a pattern inside it.",
}

ask_for_sandbox := sprintf(
	"Use your file tools, or ask your operator to run `%s confine %s`, after which your commands run in a sandbox.",
	[lib.program.remit, input.run.agent],
)

next_steps := object.union(other_calls, {
	"javascript": "Tell your operator that `tools.codeMode: {enabled: 'auto', executor: 'quickjs'}` would isolate it.",
	"no_sandbox": ask_for_sandbox,
	"exec_host": "Use your file tools, or ask your operator to set the exec host to `sandbox`.",
	"backend": ask_for_sandbox,
	"runtime": "Use your file tools, or ask your operator for a model on OpenClaw's own runtime.",
	"mount": "Use your file tools, or ask your operator to take that mount away.",
	"off_sandbox": "Make the call without `host`, `node` and `elevated`.",
	"job_code": "Schedule a turn of your own, with a payload of the kind agentTurn and no trigger.",
	"memory": "Get MEMORY.md and the files in memory/ by their paths, and tell your operator.",
})

wanted contains object.union(grant, {"keep": input.run.listed == false}) if {
	some kind in refused_exits
	not other_calls[kind]
	some grant in grants_against(kind)
}

grants_against(kind) := {{"option": option_for(folder), "value": folder.path} | some folder in lacking[kind]} if {
	count(lacking[kind]) > 0
} else := the_host

# With `host: true` a confined agent would stay in its sandbox, and have only its workspace there.
the_host contains {"option": "host", "value": ""} if not input.run.onKernel

option_for(folder) := "write" if {
	folder.writable
} else := "read"

# While the grants have a mistake, that is the one reason to give.
refused_exits := taken_exits if {
	input.run.bound
	input.run.grantsProblem == ""
	input.call.tool != ""
}
