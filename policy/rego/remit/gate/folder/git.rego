package remit.gate.folder

import data.remit.lib

default escapes := {"it was not inspected"}

escapes := lib.git_escapes(input.git, target) if input.git.inspected

# METADATA
# title: The workspace is not inside another checkout
# description: >-
#   Git commands in the workspace would act on the enclosing repository. An empty or invalid `.git`
#   folder does not prevent that.
# custom:
#   id: checkout-not-nested
#   code: git.nested
#   stage: confinement
#   step: 202
#   fix: Make the workspace a checkout of its own (`git init` or `git clone`), or move it out of the other one.
deny contains lib.reason(rego.metadata.rule(), message) if {
	confined
	lib.in_other_checkout(input.git, target)
	message := sprintf("%s lies inside the Git checkout %s", [target, input.git.root])
}

# METADATA
# title: The Git metadata stays inside the workspace
# description: >-
#   A linked worktree, a symlinked `.git`, a submodule's gitfile, `commondir`, alternates, `core.worktree`,
#   `extensions.refStorage` or an included config lets Git on the host read or write outside the workspace on the
#   worker's behalf. Through a hard link, which a plain local clone makes, the worker itself writes another
#   repository's files. Metadata that cannot be read counts as leading outside.
# custom:
#   id: git-metadata-inside
#   code: git.external_metadata
#   stage: confinement
#   step: 203
#   fix: >-
#     Use a full clone as the workspace (`git clone --no-hardlinks`, without `--shared` or `--reference`). If other
#     clones were made from it, make those with `--no-hardlinks` too.
deny contains lib.reason(rego.metadata.rule(), message) if {
	confined
	count(escapes) > 0
	message := sprintf("the Git metadata of %s is not self-contained: %s", [
		target,
		concat("; ", array.slice(sort(escapes), 0, 5)),
	])
}

# METADATA
# title: Git runs no program of the checkout's on the host
# description: >-
#   A hook, or a setting such as `core.hooksPath`, `core.fsmonitor` or a filter, runs outside the sandbox when
#   someone uses Git in the workspace. So does `.openclaw/worktree-setup.sh` when OpenClaw makes a worktree.
#   The worker can change it, and often the script that it names.
# custom:
#   id: no-git-host-program
#   code: git.host_program
#   stage: confinement
#   step: 204
#   fix: Remove the hook or the setting, or review it and what it runs before you use Git there on the host.
warn contains lib.reason(rego.metadata.rule(), message) if {
	confined
	count(input.git.programs) > 0
	message := sprintf("Git in %s would run a program on the host: %s", [target, lib.listed(input.git.programs)])
}
